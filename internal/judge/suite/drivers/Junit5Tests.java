package podium;

import java.util.Optional;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the classes that its arguments name with JUnit 5. A method is one test, however often it is called. */
public final class Junit5Tests implements TestExecutionListener {
  private final Channel channel;
  private TestIdentifier running;
  private boolean skipped;
  private Throwable failure;

  private Junit5Tests(Channel channel) {
    this.channel = channel;
  }

  public static void main(String[] names) throws Exception {
    Channel channel = new Channel();
    PostDiscoveryFilter left = test -> FilterResult.includedIf(!nameOf(test.getSource()).map(channel::isDone).orElse(false));
    LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request()
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false").filters(left);
    for (Class<?> tests : Channel.classes(names)) request.selectors(DiscoverySelectors.selectClass(tests));
    LauncherFactory.create().execute(request.build(), new Junit5Tests(channel));
    Runtime.getRuntime().halt(0);
  }

  private static Optional<String> nameOf(Optional<TestSource> source) {
    return source.filter(MethodSource.class::isInstance).map(MethodSource.class::cast)
        .map(method -> Channel.nameOf(method.getClassName(), method.getMethodName()));
  }

  @Override public void executionStarted(TestIdentifier test) {
    if (running != null || !nameOf(test.getSource()).isPresent()) return;
    running = test;
    skipped = false;
    failure = null;
    channel.start(nameOf(test.getSource()).get());
  }

  @Override public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    if (running == null) {
      channel.describe(result.getThrowable().orElse(null));
      return;
    }
    skipped |= result.getStatus() == TestExecutionResult.Status.ABORTED;
    if (failed && failure == null) failure = result.getThrowable().orElse(new AssertionError(test.getDisplayName()));
    if (!test.equals(running)) return;
    running = null;
    channel.end(nameOf(test.getSource()).get(), failure, skipped);
  }
}
