package io.varve.engine.run;

import static java.util.Objects.requireNonNull;

import io.varve.VarveException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs work on a thread whose stack holds the deepest query that the compiler accepts, while the
 * caller waits. Parsers and planners recurse, and an overflow in native code ends the process.
 *
 * <p>The caller should not notice: its callbacks run on its own thread, with its locks and its
 * thread-local values, and interrupting it interrupts the work.
 */
public final class DeepStack {
  /** Address space. Only the part that is used takes memory. */
  private static final long BYTES = 512L << 20;

  /** A cancellation may come between two calls and end neither, or a library may swallow it. */
  private static final long CANCEL_AGAIN_MILLIS = 200;

  private DeepStack() {}

  public static <T> T call(Supplier<T> work) {
    Task<T> task = new Task<>(work);
    Worker worker = new Worker(task);
    worker.start();
    boolean interrupted = Thread.interrupted();
    if (interrupted) {
      worker.cancel();
    }
    while (true) {
      try {
        Task<?> next =
            interrupted
                ? worker.forCaller.poll(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS)
                : worker.forCaller.take();
        if (next == null) {
          worker.cancel();
        } else if (next.equals(task)) {
          break;
        } else {
          next.run();
        }
      } catch (InterruptedException e) {
        interrupted = true;
        worker.cancel();
      }
    }
    if (!interrupted) {
      return task.result();
    }
    Thread.currentThread().interrupt();
    try {
      return task.result();
    } catch (VarveException e) {
      // Work that is cut off may blame the data, or a table that it could not read.
      throw e.kind() == VarveException.Kind.RETRY
          ? e
          : VarveException.retry("the statement was cancelled", e);
    }
  }

  public static void run(Runnable work) {
    boolean unused = call(giving(work));
  }

  /** From within the work, runs a callback on the thread that waits for it. */
  public static void onCaller(Runnable callback) {
    if (Thread.currentThread() instanceof Worker worker) {
      Task<Boolean> task = new Task<>(giving(callback));
      worker.forCaller.add(task);
      boolean unused = task.result();
    } else {
      callback.run();
    }
  }

  /**
   * From within the work, names what ends a call that an interrupt cannot, until it is replaced.
   */
  public static void onInterrupt(Runnable cancel) {
    if (Thread.currentThread() instanceof Worker worker) {
      worker.endCall = cancel;
    }
  }

  private static Supplier<Boolean> giving(Runnable work) {
    return () -> {
      work.run();
      return true;
    };
  }

  private static final class Worker extends Thread {
    private final Task<?> work;

    /** Callbacks to run, and at last the finished work. */
    private final BlockingQueue<Task<?>> forCaller = new LinkedBlockingQueue<>();

    private volatile Runnable endCall = () -> {};

    Worker(Task<?> work) {
      super(null, null, "varve", BYTES);
      this.work = work;
    }

    /** Not a part of {@link #interrupt}, which the JDK also calls, as while it loads a class. */
    void cancel() {
      interrupt();
      endCall.run();
    }

    @Override
    public void run() {
      work.run();
      forCaller.add(work);
    }
  }

  /** Work for one thread, whose result or failure goes unchanged to another. */
  private static final class Task<T> {
    private final Supplier<T> work;
    private final Semaphore done = new Semaphore(0);
    private @Nullable T result;
    private @Nullable Throwable failure;

    Task(Supplier<T> work) {
      this.work = work;
    }

    void run() {
      try {
        result = work.get();
      } catch (Throwable e) {
        failure = e;
      }
      done.release();
    }

    T result() {
      done.acquireUninterruptibly();
      if (failure != null) {
        Task.<RuntimeException>raise(failure);
      }
      return requireNonNull(result);
    }

    /** A callback in another language of the JVM may throw a checked exception. */
    @SuppressWarnings("unchecked")
    private static <E extends Throwable> void raise(Throwable failure) throws E {
      throw (E) failure;
    }
  }
}
