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
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the master vouches for, as a JWT signed with HMAC-SHA-256.
 *
 * @param signOutNumber null from a master that runs alone, whose numbers are not the world's
 */
public record Token(
    String name, String world, boolean operator, long expiryMs, @Nullable Long signOutNumber) {
  private static final int MAX_CHARACTERS = 2048;
  private static final String OPERATOR = "operator";
  private static final String SIGN_OUT = "sign_out";

  public String sign(byte[] key) {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader(JWSAlgorithm.HS256),
            new JWTClaimsSet.Builder()
                .subject(name)
                .audience(world)
                // A JWT keeps whole seconds.
                .expirationTime(Date.from(Instant.ofEpochMilli(expiryMs + 999)))
                .claim(OPERATOR, operator)
                .claim(SIGN_OUT, signOutNumber)
                .build());
    try {
      jwt.sign(new MACSigner(key));
    } catch (JOSEException e) {
      throw new IllegalArgumentException("cannot sign with this key", e);
    }
    return jwt.serialize();
  }

  /** Empty unless it was signed with this key. Its world and expiry are for the caller to judge. */
  static Optional<Token> read(String text, byte[] key) {
    if (text.length() > MAX_CHARACTERS) {
      return Optional.empty();
    }
    try {
      SignedJWT jwt = SignedJWT.parse(text);
      if (!jwt.getHeader().getAlgorithm().equals(JWSAlgorithm.HS256)
          || !jwt.verify(new MACVerifier(key))) {
        return Optional.empty();
      }
      JWTClaimsSet claims = jwt.getJWTClaimsSet();
      return Optional.of(
          new Token(
              claims.getSubject(),
              claims.getAudience().get(0),
              claims.getBooleanClaim(OPERATOR),
              claims.getExpirationTime().toInstant().toEpochMilli(),
              claims.getLongClaim(SIGN_OUT)));
    } catch (ParseException | JOSEException | RuntimeException e) {
      // Unchecked, for a claim that is missing, or a header that the parser did not foresee.
      return Optional.empty();
    }
  }
}
