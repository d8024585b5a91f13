package multiverse.simpleclient;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import multiverse.settings.Folders;

/**
 * Runs one bot against a port of its own that never answers. The launchers have the JVM record the
 * classes that this loads, so that later runs start sooner.
 */
final class ClassTrial {
  private ClassTrial() {}

  public static void main(String[] unused) throws IOException {
    InetAddress loopback = InetAddress.getLoopbackAddress();
    try (ServerSocket silent = new ServerSocket(0, 0, loopback)) {
      MultiSimple.main(
          new String[] {
            "1",
            "--login=" + loopback.getHostName() + ":" + silent.getLocalPort(),
            "--timeout=0.5",
            "--scenario=" + Folders.home().resolve("scripts/scenarios/random_walk.py")
          });
    }
  }
}
