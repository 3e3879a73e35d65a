package podium;

import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The lines by which a driver tells the judge of each test. stream.go defines them. */
final class Channel {
  private final String secret = new BufferedReader(new InputStreamReader(System.in)).readLine();
  private final PrintStream out = new PrintStream(new FileOutputStream(FileDescriptor.out), true, "UTF-8");
  private final Set<String> done = new HashSet<>(Files.readAllLines(Paths.get("/podium/done")));

  Channel() throws IOException {}

  /** Loads the classes without running any of their code. */
  static List<Class<?>> classes(String[] names) {
    List<Class<?>> found = new ArrayList<>();
    for (String name : names) {
      try {
        Class<?> loaded = Class.forName(name, false, Channel.class.getClassLoader());
        if (!Modifier.isAbstract(loaded.getModifiers())) found.add(loaded);
      } catch (ClassNotFoundException | LinkageError error) {
        System.out.println(error);
      }
    }
    return found;
  }

  static String nameOf(String className, String method) {
    return (className.substring(className.lastIndexOf('.') + 1) + "." + method).replaceAll("\\s+", " ");
  }

  boolean isDone(String name) {
    return done.contains(name);
  }

  void start(String name) {
    say("start", name);
  }

  void end(String name, Throwable failure, boolean skipped) {
    say("why", "");
    describe(failure);
    say(failure != null ? "fail" : skipped ? "skip" : "pass", name);
  }

  /** Prints a failure with the first of its frames that are the student's or the teacher's. */
  void describe(Throwable failure) {
    for (int causes = 0; failure != null && causes < 3; causes++, failure = failure.getCause()) {
      out.println(failure);
      int shown = 0;
      for (StackTraceElement frame : failure.getStackTrace()) {
        if (!frame.getClassName().matches("(java|jdk|sun|junit|podium|org\\.(junit|hamcrest|assertj))\\..*") && shown++ < 4) {
          out.println("  at " + frame);
        }
      }
    }
  }

  private void say(String word, String name) {
    System.out.flush();
    out.print("\n" + secret + " " + word + " " + name + "\n");
  }
}
