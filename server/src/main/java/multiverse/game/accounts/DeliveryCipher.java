package multiverse.game.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.protobuf.InvalidProtocolBufferException;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import java.text.ParseException;
import java.util.Optional;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.protocol.SignOutDelivery;
import multiverse.settings.Settings;

/**
 * Makes sign-outs unreadable and unforgeable on their way from a master to a world. Thread-safe.
 */
public final class DeliveryCipher {
  private final byte[] key;

  /** The key is derived, since the master's key also signs tokens. */
  public DeliveryCipher(Settings settings) {
    key =
        Hashing.hmacSha256(settings.get(AccountSettings.MASTER_KEY).getBytes(UTF_8))
            .hashString("sign-outs", UTF_8)
            .asBytes();
  }

  public SignOutDelivery encrypt(MasterSignOutBatch batch) {
    JWEObject jwe =
        new JWEObject(
            new JWEHeader(JWEAlgorithm.DIR, EncryptionMethod.A256GCM),
            new Payload(batch.toByteArray()));
    try {
      jwe.encrypt(new DirectEncrypter(key));
    } catch (JOSEException e) {
      throw new IllegalStateException("cannot encrypt with AES", e);
    }
    return SignOutDelivery.newBuilder().setJwe(jwe.serialize()).build();
  }

  /** Empty unless it was encrypted with this key. */
  public Optional<MasterSignOutBatch> decrypt(SignOutDelivery delivery) {
    try {
      JWEObject jwe = JWEObject.parse(delivery.getJwe());
      jwe.decrypt(new DirectDecrypter(key));
      return Optional.of(MasterSignOutBatch.parseFrom(jwe.getPayload().toBytes()));
    } catch (ParseException | JOSEException | InvalidProtocolBufferException | RuntimeException e) {
      // Unchecked, for a header that the parser did not foresee.
      return Optional.empty();
    }
  }
}
