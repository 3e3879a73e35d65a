package podium;

import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs the classes that its arguments name with JUnit 4. */
public final class Junit4Tests extends RunListener {
  private final Channel channel;
  private boolean running;
  private boolean skipped;
  private Throwable failure;

  private Junit4Tests(Channel channel) {
    this.channel = channel;
  }

  public static void main(String[] names) throws Exception {
    Channel channel = new Channel();
    RunNotifier notifier = new RunNotifier();
    notifier.addListener(new Junit4Tests(channel));
    Filter left = new Filter() {
      @Override public boolean shouldRun(Description test) {
        return !test.isTest() || !channel.isDone(nameOf(test));
      }

      @Override public String describe() {
        return "the tests that are left";
      }
    };
    for (Class<?> tests : Channel.classes(names)) {
      Runner runner = Request.aClass(tests).getRunner();
      try {
        left.apply(runner);
      } catch (NoTestsRemainException allDone) {
        continue;
      }
      runner.run(notifier);
    }
    Runtime.getRuntime().halt(0);
  }

  private static String nameOf(Description test) {
    return Channel.nameOf(test.getClassName(), test.getMethodName());
  }

  @Override public void testStarted(Description test) {
    running = true;
    skipped = false;
    failure = null;
    channel.start(nameOf(test));
  }

  @Override public void testFailure(Failure failed) {
    if (!running) channel.describe(failed.getException());
    else if (failure == null) failure = failed.getException();
  }

  @Override public void testAssumptionFailure(Failure failed) {
    skipped = true;
  }

  @Override public void testFinished(Description test) {
    running = false;
    channel.end(nameOf(test), failure, skipped);
  }
}
