package multiverse.tests.harness;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.ArrayList;
import java.util.List;

/** A private authority, made with openssl as an operator would make it. */
public final class Certificates {
  /** A certificate's file and its key's. */
  public record Pem(Path certificate, Path key) {}

  private final Path folder;
  private final Pem authority;

  public Certificates(Path parent) throws IOException {
    folder = Files.createTempDirectory(parent, "certificates");
    authority = make("authority", List.of());
  }

  public Path authority() {
    return authority.certificate();
  }

  /** A JKS file that holds the authority. */
  public Path truststore(String password) throws IOException, GeneralSecurityException {
    Path file = folder.resolve("trust.jks");
    try (InputStream in = Files.newInputStream(authority());
        OutputStream out = Files.newOutputStream(file)) {
      KeyStore store = KeyStore.getInstance("JKS");
      store.load(null, null);
      store.setCertificateEntry(
          "authority", CertificateFactory.getInstance("X.509").generateCertificate(in));
      store.store(out, password.toCharArray());
    }
    return file;
  }

  /** {@code names} are as in {@code DNS:localhost,IP:127.0.0.1}. */
  public Pem issue(String label, String names) {
    return make(
        label,
        List.of(
            "-CA",
            authority.certificate().toString(),
            "-CAkey",
            authority.key().toString(),
            "-addext",
            "subjectAltName=" + names,
            "-addext",
            "basicConstraints=CA:FALSE"));
  }

  private Pem make(String label, List<String> more) {
    Pem pem = new Pem(folder.resolve(label + ".pem"), folder.resolve(label + ".key"));
    List<String> command = new ArrayList<>(List.of(Needs.program("openssl")));
    command.addAll(
        List.of("req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256".split(" ")));
    command.addAll(
        List.of(
            "-subj", "/CN=" + label, "-out", "" + pem.certificate(), "-keyout", "" + pem.key()));
    command.addAll(more);
    Run.of(command.toArray(String[]::new)).succeeds();
    return pem;
  }
}
