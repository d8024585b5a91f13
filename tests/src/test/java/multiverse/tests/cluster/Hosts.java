package multiverse.tests.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;

/** Network namespaces on one bridge, which has a namespace of its own: none can reach this host. */
public final class Hosts implements AutoCloseable {
  private final String ip = Needs.program("ip");
  private final List<String> namespaces = new ArrayList<>();
  private final String hub;

  /** One host: its address, and the command that runs another on it. */
  public record Host(String address, List<String> prefix) {}

  public Hosts() {
    Needs.that(Needs.IS_ROOT, "needs root, to make network namespaces");
    hub = newNamespace();
    ip(hub, "link add hub up type bridge");
  }

  public Host add() {
    int number = namespaces.size();
    String namespace = newNamespace();
    String address = "10.213.0." + number;
    ip(hub, "link add port" + number + " type veth peer name eth0 netns " + namespace);
    ip(hub, "link set port" + number + " master hub up");
    ip(namespace, "address add " + address + "/24 dev eth0");
    ip(namespace, "link set eth0 up");
    ip(namespace, "link set lo up");
    return new Host(address, List.of(ip, "netns", "exec", namespace));
  }

  @Override
  public void close() {
    namespaces.forEach(namespace -> Run.of(ip, "netns", "delete", namespace).succeeds());
  }

  private String newNamespace() {
    String name = "multiverse-" + ProcessHandle.current().pid() + "-" + namespaces.size();
    Run.of(ip, "netns", "add", name).succeeds();
    namespaces.add(name);
    return name;
  }

  private void ip(String namespace, String arguments) {
    Run.of(
            Stream.concat(Stream.of(ip, "-n", namespace), Stream.of(arguments.split(" ")))
                .toArray(String[]::new))
        .succeeds();
  }
}
