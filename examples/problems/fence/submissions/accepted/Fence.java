import java.util.Scanner;

public class Fence {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        int n = in.nextInt();
        int[] x = new int[n], y = new int[n];
        for (int i = 0; i < n; i++) {
            x[i] = in.nextInt();
            y[i] = in.nextInt();
        }
        double wire = 0;
        for (int i = 0; i < n; i++) {
            wire += Math.hypot(x[i] - x[(i + 1) % n], y[i] - y[(i + 1) % n]);
        }
        System.out.println(wire);
    }
}
