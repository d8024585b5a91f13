package multiverse.tests.roles.login;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import java.io.IOException;
import java.text.ParseException;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import multiverse.game.accounts.OidcProvider;
import multiverse.protocol.AuthorizationCode;
import multiverse.settings.Settings;
import multiverse.tests.harness.Run;
import multiverse.tests.harness.TestProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Discovery, codes, ID tokens and keys, against a real provider. */
class OidcProviderTest {
  private static TestProvider real;

  private OidcProvider provider;

  @BeforeAll
  static void start() throws IOException {
    real = new TestProvider("http://localhost:1/");
  }

  @AfterAll
  static void stop() {
    real.close();
  }

  @BeforeEach
  void discover() {
    provider = discovered(settings(real.issuer, "page, native"));
  }

  @Test
  void theCodeOfThePageAndTheTokenOfANativeClientGiveOneAccount() {
    OidcProvider.Identity byCode = provider.exchange(real.authorize("page", "Ann")).join();
    assertThat(byCode.name().text()).isEqualTo(real.issuer + "#Ann");
    assertThat(provider.check(byCode.idToken()).join().name()).isEqualTo(byCode.name());
    assertThat(provider.check(real.idToken("native", "Ann")).join().name())
        .isEqualTo(byCode.name());
    assertThat(provider.check(signed(Map.of("sub", "ann"))).join().name().id())
        .isNotEqualTo(byCode.name().id());
  }

  @Test
  void aCodeWorksOnceAndOnlyWithItsVerifierAndNonce() {
    AuthorizationCode code = real.authorize("page", "ann");
    assertThat(refusal(provider.exchange(code.toBuilder().setCodeVerifier("x".repeat(43)).build())))
        .contains("BAD_CREDENTIALS", "invalid_grant");
    assertThat(refusal(provider.exchange(code.toBuilder().setCodeVerifier("").build())))
        .contains("BAD_CREDENTIALS", "malformed");
    assertThat(refusal(provider.exchange(code.toBuilder().setNonce("another").build())))
        .contains("BAD_CREDENTIALS", "nonce");
    assertThat(refusal(provider.exchange(code))).contains("BAD_CREDENTIALS", "invalid_grant");
  }

  @Test
  void aClientWithASecretNeedsTheRightOne() {
    Settings settings = settings(real.issuer, "confidential");
    AuthorizationCode code = real.authorize("confidential", "ann");
    assertThat(
            refusal(
                discovered(settings.with("multiverse.oidc_client_secret", "wrong", "test"))
                    .exchange(code)))
        .startsWith("UNAVAILABLE");
    assertThat(
            discovered(settings.with("multiverse.oidc_client_secret", "a secret: +/%", "test"))
                .exchange(code)
                .join()
                .name()
                .text())
        .endsWith("#ann");
  }

  @Test
  void tokensThatAreNotForUsOrNotForNowAreRefused() throws ParseException, JOSEException {
    long nowS = Instant.now().getEpochSecond();
    String good = signed(Map.of());
    JWTClaimsSet claims = SignedJWT.parse(good).getJWTClaimsSet();
    SignedJWT withSecret = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims);
    withSecret.sign(new MACSigner(new byte[32]));
    String other = signed(Map.of("sub", "op"));
    Map<String, String> causes = new LinkedHashMap<>();
    causes.put(signed(Map.of("iss", "https://id.example")), "issuer");
    causes.put(signed(Map.of("iss", real.issuer + "/")), "issuer");
    causes.put(real.idToken("stranger", "ann"), "audience");
    causes.put(
        signed(Map.of("aud", List.of("page", "stranger"), "azp", "stranger")), "another client");
    causes.put(signed(Map.of("azp", "stranger")), "another client");
    causes.put(signed(Map.of("aud", List.of("page", "stranger"))), "another client");
    causes.put(signed(Map.of("nbf", nowS + 300)), "not valid yet");
    causes.put(signed(Map.of("iat", nowS - 600, "exp", nowS - 61)), "Expired");
    causes.put(signed(Map.of("iat", nowS + 300)), "ahead");
    causes.put(signed(Map.of("sub", "two\nlines")), "its sub");
    causes.put(
        real.control(
            "sign", Map.of("claims", claims.toJSONObject(), "header", Map.of("typ", "at+jwt"))),
        "at+jwt");
    causes.put(
        other.substring(0, other.lastIndexOf('.')) + good.substring(good.lastIndexOf('.')),
        "signature");
    causes.put(withSecret.serialize(), "algorithm");
    causes.put(new PlainJWT(claims).serialize(), "JWS");
    causes.put("junk", "refused");
    causes.forEach(
        (token, cause) ->
            assertThat(refusal(provider.check(token))).contains("BAD_CREDENTIALS", cause));
    assertThat(provider.check(good)).succeedsWithin(Run.PATIENCE);
    String shared =
        signed(Map.of("aud", List.of("an api", "native"), "azp", "native", "nbf", nowS + 30));
    assertThat(provider.check(shared)).succeedsWithin(Run.PATIENCE);
  }

  @Test
  void aNewKeyIsFetchedAtOnceAndMadeUpOnesAreNot() {
    String old = signed(Map.of());
    provider.check(old).join();
    real.control("rotate", Map.of());
    assertThat(provider.check(real.idToken("native", "ann"))).succeedsWithin(Run.PATIENCE);

    int fetches = Integer.parseInt(real.control("key-fetches", Map.of()));
    for (int i = 0; i < 50; i++) {
      assertThat(refusal(provider.check(old))).contains("key");
    }
    assertThat(Integer.parseInt(real.control("key-fetches", Map.of())) - fetches).isLessThan(10);
  }

  @Test
  void inAnOutageTheLastKeysServeAndATokenWithAnotherIsNotCalledWrong() {
    String known = signed(Map.of());
    provider.check(known).join();
    real.control("rotate", Map.of());
    String unknown = signed(Map.of());
    real.control("fail", Map.of());
    try {
      assertThat(provider.discover().join()).isFalse();
      assertThat(refusal(provider.check(unknown))).contains("UNAVAILABLE", "provider fails");
      assertThat(provider.check(known)).succeedsWithin(Run.PATIENCE);
    } finally {
      real.control("recover", Map.of());
    }
  }

  @Test
  void aProviderThatCallsItselfSomethingElseIsNotUsed() {
    OidcProvider misnamed = OidcProvider.of(settings(real.issuer + "/", "page"));
    assertThat(misnamed.discover().join()).isFalse();
    assertThat(misnamed.describe().getAuthorizationEndpoint()).isEmpty();
    assertThat(refusal(misnamed.check(signed(Map.of())))).startsWith("UNAVAILABLE");
  }

  @Test
  void settingsThatCannotBeSafeAreRefused() {
    for (String issuer :
        List.of(
            "http://id.example",
            "http://localhost.example",
            "id.example",
            "https://id.example#1")) {
      assertThatThrownBy(() -> OidcProvider.of(settings(issuer, "page")))
          .hasMessageContaining("https://");
    }
    assertThatThrownBy(() -> OidcProvider.of(settings(real.issuer, "")))
        .hasMessageContaining("needs both");
    assertThatThrownBy(() -> OidcProvider.of(settings("", "page")))
        .hasMessageContaining("needs both");
  }

  /** With the provider's key. Claims that are not given are right. */
  private static String signed(Map<String, ?> claims) {
    long nowS = Instant.now().getEpochSecond();
    Map<String, Object> all =
        new HashMap<>(
            Map.of(
                "iss", real.issuer, "aud", "page", "sub", "ann", "iat", nowS, "exp", nowS + 600));
    all.putAll(claims);
    return real.control("sign", Map.of("claims", all));
  }

  private static Settings settings(String issuer, String clientIds) {
    return Settings.DEFAULTS
        .with("multiverse.oidc_issuer", issuer, "test")
        .with("multiverse.oidc_client_id", clientIds, "test");
  }

  private static OidcProvider discovered(Settings settings) {
    OidcProvider provider = OidcProvider.of(settings);
    assertThat(provider.discover().join()).isTrue();
    return provider;
  }

  private static String refusal(CompletableFuture<?> check) {
    Throwable failure = check.handle((identity, thrown) -> thrown).join();
    assertThat(failure).hasCauseInstanceOf(OidcProvider.Refused.class);
    return ((OidcProvider.Refused) failure.getCause()).reason
        + " "
        + failure.getCause().getMessage();
  }
}
