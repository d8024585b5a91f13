package multiverse.game.accounts;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Instant;
import java.util.Date;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a master or a gateway vouches for, as a JWT signed with HMAC-SHA-256.
 *
 * @param signOutNumber the world's latest, from the master inside that world
 * @param atMaster from a master that runs alone, whose numbers are not the world's
 */
public record Token(
    String name,
    String world,
    boolean operator,
    long expiryMs,
    @Nullable Long signOutNumber,
    @Nullable AtMaster atMaster) {
  /**
   * With these a world can tell whether the token came before or after a sign-out, even one that
   * has yet to be delivered to it.
   *
   * @param latestNumber of all the master's sign-outs
   * @param ownNumber of this account's latest; 0 if it has had none
   * @param deletionNumber of the one that last deleted this account; 0 if none has
   */
  public record AtMaster(long latestNumber, long ownNumber, long deletionNumber) {}

  private static final int MAX_CHARACTERS = 2048;
  private static final String OPERATOR = "operator";
  private static final String SIGN_OUT = "sign_out";
  private static final String MASTER_LATEST = "master_latest";
  private static final String MASTER_OWN = "master_own";
  private static final String MASTER_DELETION = "master_deletion";

  public String sign(byte[] key) {
    JWTClaimsSet.Builder claims =
        new JWTClaimsSet.Builder()
            .subject(name)
            .audience(world)
            // A JWT keeps whole seconds.
            .expirationTime(Date.from(Instant.ofEpochMilli(expiryMs + 999)))
            .claim(OPERATOR, operator)
            .claim(SIGN_OUT, signOutNumber);
    if (atMaster != null) {
      claims
          .claim(MASTER_LATEST, atMaster.latestNumber)
          .claim(MASTER_OWN, atMaster.ownNumber)
          .claim(MASTER_DELETION, atMaster.deletionNumber);
    }
    SignedJWT jwt = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims.build());
    try {
      jwt.sign(new MACSigner(key));
    } catch (JOSEException e) {
      throw new IllegalArgumentException("cannot sign with this key", e);
    }
    return jwt.serialize();
  }

  /** Empty unless it was signed with this key. */
  static Optional<SignedJWT> verify(String text, byte[] key) {
    if (text.length() > MAX_CHARACTERS) {
      return Optional.empty();
    }
    try {
      SignedJWT jwt = SignedJWT.parse(text);
      return jwt.getHeader().getAlgorithm().equals(JWSAlgorithm.HS256)
              && jwt.verify(new MACVerifier(key))
          ? Optional.of(jwt)
          : Optional.empty();
    } catch (ParseException | JOSEException | RuntimeException e) {
      // Unchecked, for a header that the parser did not foresee.
      return Optional.empty();
    }
  }

  /** Its world and expiry are for the caller to judge. */
  static Token of(SignedJWT verified) throws ParseException {
    JWTClaimsSet claims = verified.getJWTClaimsSet();
    if (claims.getSubject() == null
        || claims.getAudience().size() != 1
        || claims.getAudience().get(0) == null
        || claims.getExpirationTime() == null) {
      throw new ParseException("it needs sub, exp and one aud", 0);
    }
    Long latest = claims.getLongClaim(MASTER_LATEST);
    return new Token(
        claims.getSubject(),
        claims.getAudience().get(0),
        Boolean.TRUE.equals(claims.getBooleanClaim(OPERATOR)),
        claims.getExpirationTime().toInstant().toEpochMilli(),
        claims.getLongClaim(SIGN_OUT),
        latest == null
            ? null
            : new AtMaster(
                latest,
                Objects.requireNonNullElse(claims.getLongClaim(MASTER_OWN), 0L),
                Objects.requireNonNullElse(claims.getLongClaim(MASTER_DELETION), 0L)));
  }
}
