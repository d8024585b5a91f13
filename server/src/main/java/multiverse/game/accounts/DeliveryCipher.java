package multiverse.game.accounts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.nimbusds.jose.EncryptionMethod;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWEAlgorithm;
import com.nimbusds.jose.JWEHeader;
import com.nimbusds.jose.JWEObject;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.DirectDecrypter;
import com.nimbusds.jose.crypto.DirectEncrypter;
import java.security.MessageDigest;
import java.text.ParseException;
import java.util.Optional;
import multiverse.cluster.messages.MasterSignOutBatch;
import multiverse.protocol.SignOutDelivery;
import multiverse.protocol.SignOutReceipt;
import multiverse.settings.Settings;

/**
 * Makes sign-outs unreadable and unforgeable on their way from a master to a world, and their
 * receipts unforgeable. Thread-safe.
 */
public final class DeliveryCipher {
  private final byte[] key;
  private final HashFunction receiptHmac;

  /** The keys are derived, since the master's key also signs tokens. */
  public DeliveryCipher(Settings settings) {
    HashFunction derive =
        Hashing.hmacSha256(settings.get(AccountSettings.MASTER_KEY).getBytes(UTF_8));
    key = derive.hashString("sign-outs", UTF_8).asBytes();
    receiptHmac = Hashing.hmacSha256(derive.hashString("receipts", UTF_8).asBytes());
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

  /** No two deliveries are alike, so a receipt cannot stand in for a later one. */
  public SignOutReceipt receipt(SignOutDelivery delivery, String world, long number) {
    byte[] signature =
        receiptHmac.hashString(number + " " + delivery.getJwe() + " " + world, UTF_8).asBytes();
    return SignOutReceipt.newBuilder()
        .setNumber(number)
        .setWorldId(world)
        .setSignature(ByteString.copyFrom(signature))
        .build();
  }

  /** True if it was made with this key, for that delivery. */
  public boolean isGenuine(SignOutReceipt receipt, SignOutDelivery delivery) {
    return MessageDigest.isEqual(
        receipt(delivery, receipt.getWorldId(), receipt.getNumber()).getSignature().toByteArray(),
        receipt.getSignature().toByteArray());
  }
}
