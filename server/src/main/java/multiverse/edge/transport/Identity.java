package multiverse.edge.transport;

import java.io.IOException;
import java.io.StringReader;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import multiverse.settings.Setting;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;

/** The server's private key, and its certificate followed by those that vouch for it. */
public record Identity(PrivateKey key, List<X509Certificate> chain) {
  private static final Duration THROWAWAY_LIFE = Duration.ofDays(3650);

  /** Throws SettingException, naming the file and what is wrong with it. */
  public static Identity read(Settings settings) {
    List<X509Certificate> chain = readChain(settings);
    Setting<String> keyFile = keyFile(settings);
    Identity identity = new Identity(readKey(settings, keyFile), chain);
    if (!identity.isPair()) {
      throw fault(
          settings,
          keyFile,
          "its key is not that of the first certificate in "
              + settings.get(TransportSettings.CERTIFICATE));
    }
    return identity;
  }

  /** The key may be in the certificate's file. */
  static Setting<String> keyFile(Settings settings) {
    return settings.isSet(TransportSettings.KEY)
        ? TransportSettings.KEY
        : TransportSettings.CERTIFICATE;
  }

  /** QUIC cannot do without a certificate, even where nobody checks it. */
  static Identity throwaway() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
      generator.initialize(256);
      KeyPair pair = generator.generateKeyPair();
      X500Name name = new X500Name("CN=unverified");
      Instant now = Instant.now();
      X509CertificateHolder signed =
          new JcaX509v3CertificateBuilder(
                  name,
                  BigInteger.ONE,
                  Date.from(now),
                  Date.from(now.plus(THROWAWAY_LIFE)),
                  name,
                  pair.getPublic())
              .build(new JcaContentSignerBuilder("SHA256withECDSA").build(pair.getPrivate()));
      return new Identity(
          pair.getPrivate(), List.of(new JcaX509CertificateConverter().getCertificate(signed)));
    } catch (GeneralSecurityException | OperatorCreationException e) {
      throw new IllegalStateException("cannot make a certificate for QUIC", e);
    }
  }

  /** A host name or address that the certificate is good for. */
  public String hostName() {
    try {
      Collection<List<?>> names =
          Objects.requireNonNullElse(chain.get(0).getSubjectAlternativeNames(), List.of());
      return names.stream()
          .filter(name -> List.of(GeneralName.dNSName, GeneralName.iPAddress).contains(name.get(0)))
          .map(name -> name.get(1).toString().replace("*", "any"))
          .findFirst()
          .orElse("localhost");
    } catch (CertificateException e) {
      throw new SettingException("cannot read the certificate's names: " + e.getMessage());
    }
  }

  Instant expiry() {
    return chain.get(0).getNotAfter().toInstant();
  }

  /** Keeps the key out of logs. */
  @Override
  public String toString() {
    return "the certificate for " + hostName() + ", valid until " + expiry();
  }

  private boolean isPair() {
    try {
      Signature signature =
          Signature.getInstance(
              key.getAlgorithm().equals("RSA") ? "SHA256withRSA" : "SHA256withECDSA");
      signature.initSign(key);
      byte[] signed = signature.sign();
      signature.initVerify(chain.get(0).getPublicKey());
      return signature.verify(signed);
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static List<X509Certificate> readChain(Settings settings) {
    List<X509Certificate> chain = new ArrayList<>();
    for (Object block : readBlocks(settings, TransportSettings.CERTIFICATE)) {
      if (block instanceof X509CertificateHolder certificate) {
        try {
          chain.add(new JcaX509CertificateConverter().getCertificate(certificate));
        } catch (CertificateException e) {
          throw fault(settings, TransportSettings.CERTIFICATE, "it is damaged: " + e.getMessage());
        }
      }
    }
    if (chain.isEmpty()) {
      throw fault(
          settings, TransportSettings.CERTIFICATE, "it has no -----BEGIN CERTIFICATE----- block");
    }
    return List.copyOf(chain);
  }

  private static PrivateKey readKey(Settings settings, Setting<String> file) {
    for (Object block : readBlocks(settings, file)) {
      if (block instanceof PEMEncryptedKeyPair || block instanceof PKCS8EncryptedPrivateKeyInfo) {
        throw fault(
            settings,
            file,
            "its key has a passphrase: remove it with openssl pkey -in IN -out OUT");
      }
      Object found = block instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : block;
      if (found instanceof PrivateKeyInfo info) {
        try {
          PrivateKey key = new JcaPEMKeyConverter().getPrivateKey(info);
          if (!List.of("RSA", "EC").contains(key.getAlgorithm())) {
            throw fault(settings, file, "its key must be RSA or EC, not " + key.getAlgorithm());
          }
          return key;
        } catch (IOException e) {
          throw fault(settings, file, "its key cannot be used: " + e.getMessage());
        }
      }
    }
    throw fault(
        settings,
        file,
        "it has no private key: name the key's PEM file in " + TransportSettings.KEY.key());
  }

  private static List<Object> readBlocks(Settings settings, Setting<String> file) {
    try (PEMParser parser =
        new PEMParser(new StringReader(readText(Path.of(settings.get(file)))))) {
      List<Object> blocks = new ArrayList<>();
      for (Object block = parser.readObject(); block != null; block = parser.readObject()) {
        blocks.add(block);
      }
      return blocks;
    } catch (NoSuchFileException e) {
      throw fault(settings, file, "there is no such file");
    } catch (AccessDeniedException e) {
      throw fault(settings, file, "this user may not read it");
    } catch (IOException | IllegalArgumentException | IllegalStateException e) {
      throw fault(settings, file, "it cannot be read as PEM: " + e.getMessage());
    }
  }

  /** Files that went through an editor or a shell on Windows have a BOM, indents or blank lines. */
  private static String readText(Path file) throws IOException {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setInputStream(Files.newInputStream(file))
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      String charset = in.hasBOM() ? in.getBOMCharsetName() : StandardCharsets.UTF_8.name();
      return new String(in.readAllBytes(), charset)
          .lines()
          .map(String::strip)
          .collect(Collectors.joining("\n"));
    }
  }

  private static SettingException fault(Settings settings, Setting<String> file, String cause) {
    return new SettingException(
        "%s is %s, but %s"
            .formatted(file.key(), Path.of(settings.get(file)).toAbsolutePath(), cause));
  }
}
