package multiverse.tests.edge.transport;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import multiverse.edge.transport.Identity;
import multiverse.edge.transport.TransportSettings;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.tests.harness.Certificates;
import multiverse.tests.harness.Needs;
import multiverse.tests.harness.Run;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Certificates and keys, as openssl writes them and as editors leave them. */
class PemFilesTest {
  @TempDir private static Path folder;
  private static Certificates certificates;
  private static Certificates.Pem pem;

  @BeforeAll
  static void issue() throws IOException {
    certificates = new Certificates(folder);
    pem = certificates.issue("server", "DNS:game.test");
  }

  @Test
  void oneFileMayHoldKeyAndChainHoweverItWasSaved() throws IOException {
    String text =
        "subject=notes that openssl adds\n"
            + Files.readString(pem.key())
            + Files.readString(pem.certificate())
            + Files.readString(certificates.authority());
    for (byte[] saved :
        List.of(
            text.strip().getBytes(UTF_8),
            ("\uFEFF" + text.substring(text.indexOf('-')).replace("\n", "\r\n")).getBytes(UTF_8),
            text.replace("\n", " \n\n  ").getBytes(UTF_8),
            text.getBytes(UTF_16))) {
      Identity identity = read(Files.write(folder.resolve("all.pem"), saved), "");
      assertThat(identity.chain()).hasSize(2);
      assertThat(identity.hostName()).isEqualTo("game.test");
    }
  }

  @Test
  void keysMayBeInTheOlderFormats() {
    assertThat(read(pem.certificate(), convert(pem.key(), "-traditional")).key().getAlgorithm())
        .isEqualTo("EC");
    Certificates.Pem rsa = selfSigned("rsa:2048");
    assertThat(read(rsa.certificate(), convert(rsa.key(), "-traditional")).key().getAlgorithm())
        .isEqualTo("RSA");
  }

  @Test
  void eachMistakeIsNamed() throws IOException {
    Path certificate = pem.certificate();
    Path cut =
        Files.writeString(
            folder.resolve("cut.pem"), Files.readString(certificate).substring(0, 99));
    Certificates.Pem edwards = selfSigned("ed25519");
    fails(folder.resolve("missing.pem"), pem.key(), "missing.pem, but there is no such file");
    fails(pem.key(), certificate, "no -----BEGIN CERTIFICATE-----");
    fails(cut, pem.key(), "cut.pem, but it cannot be read as PEM");
    fails(certificate, "", "has no private key");
    fails(certificates.authority(), pem.key(), "not that of the first certificate");
    fails(certificate, convert(pem.key(), "-aes128", "-passout", "pass:word"), "passphrase");
    fails(edwards.certificate(), edwards.key(), "must be RSA or EC");
    assertThatThrownBy(() -> TransportSettings.usesTls(settings("", pem.key())))
        .hasMessageContaining("set multiverse.tls_certificate too");
  }

  private static void fails(Object certificate, Object key, String cause) {
    assertThatThrownBy(() -> read(certificate, key))
        .isInstanceOf(SettingException.class)
        .hasMessageContaining(cause);
  }

  private static Identity read(Object certificate, Object key) {
    return Identity.read(settings(certificate, key));
  }

  private static Settings settings(Object certificate, Object key) {
    return Settings.DEFAULTS
        .with(TransportSettings.CERTIFICATE.key(), certificate.toString(), "test")
        .with(TransportSettings.KEY.key(), key.toString(), "test");
  }

  private static Path convert(Path key, String... flags) {
    Path converted = folder.resolve("converted.key");
    openssl(Stream.concat(Stream.of("pkey", "-in", key, "-out", converted), Stream.of(flags)));
    return converted;
  }

  private static Certificates.Pem selfSigned(String keyKind) {
    Certificates.Pem own =
        new Certificates.Pem(folder.resolve("own.pem"), folder.resolve("own.key"));
    openssl(
        Stream.concat(
            Stream.of("req -x509 -nodes -subj /CN=own -newkey".split(" ")),
            Stream.of(keyKind, "-out", own.certificate(), "-keyout", own.key())));
    return own;
  }

  private static void openssl(Stream<?> arguments) {
    Run.of(
            Stream.concat(Stream.of(Needs.program("openssl")), arguments.map(Object::toString))
                .toArray(String[]::new))
        .succeeds();
  }
}
