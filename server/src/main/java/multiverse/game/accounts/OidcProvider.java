package multiverse.game.accounts;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.OutageTolerantJWKSetSource.OutageEvent;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.JWSKeySelector;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jose.util.ResourceRetriever;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.ErrorObject;
import com.nimbusds.oauth2.sdk.GeneralException;
import com.nimbusds.oauth2.sdk.OAuth2Error;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenResponse;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientAuthenticationMethod;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.id.Issuer;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.openid.connect.sdk.Nonce;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponse;
import com.nimbusds.openid.connect.sdk.OIDCTokenResponseParser;
import com.nimbusds.openid.connect.sdk.claims.IDTokenClaimsSet;
import com.nimbusds.openid.connect.sdk.op.OIDCProviderMetadata;
import com.nimbusds.openid.connect.sdk.validators.IDTokenValidator;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.text.ParseException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import multiverse.platform.text.OneLine;
import multiverse.protocol.AuthorizationCode;
import multiverse.protocol.Reason;
import multiverse.protocol.SignInOptions;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import org.apache.commons.lang3.StringUtils;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.jspecify.annotations.Nullable;

/**
 * The OpenID Connect provider that the settings name. Nimbus blocks while it asks the provider, so
 * all its work is done on threads of this class. Callers bound what they submit. Thread-safe.
 */
public final class OidcProvider {
  /** For sign-ins. The pool has one more, so that those never hold discovery up. */
  public static final int THREADS = 8;

  /** Who signed in, and the ID token that shows it. */
  public record Identity(AccountName name, String idToken) {
    @Override
    public String toString() {
      return name.text();
    }
  }

  /** How a check fails. */
  public static final class Refused extends RuntimeException {
    private static final long serialVersionUID = 1;

    public final Reason reason;

    Refused(Reason reason, String text) {
      super(text, null, false, false);
      this.reason = reason;
    }
  }

  private record Discovered(
      OIDCProviderMetadata metadata, JWSKeySelector<SecurityContext> keySelector) {}

  private static final Logger LOG = LogManager.getLogger();
  private static final int TIMEOUT_MS = 4000;
  private static final int MAX_KEY_SET_BYTES = 512 * 1024;

  /** Nimbus fetches keys twice in this time at most, whatever key ids strangers make up. */
  private static final long KEY_FETCH_INTERVAL_MS = 5000;

  /** For so long after the last fetch, keys are used while the provider cannot be reached. */
  private static final long KEY_OUTAGE_MS = 3_600_000;

  private static final int MAX_QUOTED_CHARACTERS = 200;

  private final Issuer issuer;
  private final List<String> clientIds;
  private final String clientSecret;
  private final Executor executor = IdlingThreads.pool("oidc", THREADS + 1);
  private volatile @Nullable Discovered discovered;
  private volatile String lastTrouble = "";

  private OidcProvider(Settings settings) {
    issuer = new Issuer(settings.get(AccountSettings.OIDC_ISSUER));
    clientIds = settings.get(AccountSettings.OIDC_CLIENT_IDS);
    clientSecret = settings.get(AccountSettings.OIDC_CLIENT_SECRET);
  }

  /** Null if the settings name none. */
  public static @Nullable OidcProvider of(Settings settings) {
    boolean named = settings.isSet(AccountSettings.OIDC_ISSUER);
    if (named == settings.get(AccountSettings.OIDC_CLIENT_IDS).isEmpty()) {
      throw new SettingException(
          "OpenID Connect needs both %s and %s"
              .formatted(AccountSettings.OIDC_ISSUER.key(), AccountSettings.OIDC_CLIENT_IDS.key()));
    } else if (named && AccountSettings.leavesAccountsToMaster(settings)) {
      LOG.warn("{} has no effect here: set it at the master", AccountSettings.OIDC_ISSUER.key());
      return null;
    }
    return named ? new OidcProvider(settings) : null;
  }

  /** Does not block. */
  public SignInOptions.Provider describe() {
    Discovered known = discovered;
    return SignInOptions.Provider.newBuilder()
        .setIssuer(issuer.getValue())
        .setClientId(clientIds.get(0))
        .setAuthorizationEndpoint(
            known == null ? "" : known.metadata.getAuthorizationEndpointURI().toString())
        .build();
  }

  /**
   * Reads the provider's configuration, and gives false if it could not. The last one then stays.
   */
  public CompletableFuture<Boolean> discover() {
    return CompletableFuture.supplyAsync(
        () -> {
          try {
            discovered = discover(discovered);
            lastTrouble = "";
            return true;
          } catch (GeneralException | IOException | RuntimeException e) {
            warn("Cannot read the configuration of", e.toString());
            return false;
          }
        },
        executor);
  }

  /** Fails with {@link Refused}. */
  public CompletableFuture<Identity> check(String idToken) {
    return CompletableFuture.supplyAsync(() -> validate(idToken, null), executor);
  }

  /** Fails with {@link Refused}. */
  public CompletableFuture<Identity> exchange(AuthorizationCode code) {
    return CompletableFuture.supplyAsync(
        () -> validate(fetchIdToken(code), Nonce.parse(code.getNonce())), executor);
  }

  private Discovered discover(@Nullable Discovered earlier) throws GeneralException, IOException {
    OIDCProviderMetadata metadata = OIDCProviderMetadata.resolve(issuer, TIMEOUT_MS, TIMEOUT_MS);
    for (URI endpoint :
        Arrays.asList(
            metadata.getAuthorizationEndpointURI(),
            metadata.getTokenEndpointURI(),
            metadata.getJWKSetURI())) {
      if (!String.valueOf(endpoint).matches(AccountSettings.SECURE_URL)) {
        throw new IOException("an endpoint is missing, or is not https: " + endpoint);
      }
    }
    if (earlier != null && earlier.metadata.getJWKSetURI().equals(metadata.getJWKSetURI())) {
      return new Discovered(metadata, earlier.keySelector);
    }
    LOG.info("Players sign in with {}", issuer);
    JWKSource<SecurityContext> keys = keysAt(metadata.getJWKSetURI().toURL());
    Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
    algorithms.addAll(JWSAlgorithm.Family.EC);
    return new Discovered(metadata, new JWSVerificationKeySelector<>(algorithms, keys));
  }

  /** While the last keys stand in, a token with another key may be right, and cannot be judged. */
  private static JWKSource<SecurityContext> keysAt(URL url) {
    AtomicReference<@Nullable Exception> outage = new AtomicReference<>();
    ResourceRetriever http =
        new DefaultResourceRetriever(TIMEOUT_MS, TIMEOUT_MS, MAX_KEY_SET_BYTES);
    JWKSource<SecurityContext> source =
        JWKSourceBuilder.<SecurityContext>create(
                url,
                location -> {
                  Resource answer = http.retrieveResource(location);
                  outage.set(null);
                  return answer;
                })
            .refreshAheadCache(false)
            .rateLimited(KEY_FETCH_INTERVAL_MS)
            .outageTolerant(
                KEY_OUTAGE_MS,
                event -> {
                  if (event instanceof OutageEvent<?> failure) {
                    outage.set(failure.getException());
                  }
                })
            .build();
    return (selector, context) -> {
      List<JWK> keys = source.get(selector, context);
      Exception failure = outage.get();
      if (keys.isEmpty() && failure != null) {
        throw new KeySourceException(failure.getMessage(), failure);
      }
      return keys;
    };
  }

  private String fetchIdToken(AuthorizationCode code) {
    HTTPRequest request = tokenRequest(code).toHTTPRequest();
    request.setConnectTimeout(TIMEOUT_MS);
    request.setReadTimeout(TIMEOUT_MS);
    request.setFollowRedirects(false);
    // Java asks for HTML by default, and some providers then send their errors as pages.
    request.setAccept("application/json");
    try {
      TokenResponse response = OIDCTokenResponseParser.parse(request.send());
      if (response instanceof OIDCTokenResponse success
          && success.getOIDCTokens().getIDTokenString() != null) {
        return success.getOIDCTokens().getIDTokenString();
      } else if (response.indicatesSuccess()) {
        throw wrong("the provider gave no ID token: ask for the scope openid");
      }
      ErrorObject error = response.toErrorResponse().getErrorObject();
      if (OAuth2Error.INVALID_GRANT.equals(error) || OAuth2Error.INVALID_REQUEST.equals(error)) {
        throw wrong("the provider refused the code: " + error.toJSONObject());
      }
      throw unavailable(
          "A code was not exchanged by", error.getHTTPStatusCode() + " " + error.toJSONObject());
    } catch (IOException | GeneralException e) {
      throw unavailable("A code was not exchanged by", e.toString());
    }
  }

  private TokenRequest tokenRequest(AuthorizationCode code) {
    OIDCProviderMetadata metadata = known().metadata;
    AuthorizationCodeGrant grant;
    try {
      grant =
          new AuthorizationCodeGrant(
              new com.nimbusds.oauth2.sdk.AuthorizationCode(code.getCode()),
              URI.create(code.getRedirectUri()),
              new CodeVerifier(code.getCodeVerifier()));
    } catch (IllegalArgumentException e) {
      throw wrong("the authorization code is malformed: " + e.getMessage());
    }
    URI endpoint = metadata.getTokenEndpointURI();
    ClientID client = new ClientID(clientIds.get(0));
    if (clientSecret.isEmpty()) {
      return new TokenRequest.Builder(endpoint, client, grant).build();
    }
    // Without a list, the standard's default is the Basic header.
    List<ClientAuthenticationMethod> methods = metadata.getTokenEndpointAuthMethods();
    ClientAuthentication authentication =
        methods == null || methods.contains(ClientAuthenticationMethod.CLIENT_SECRET_BASIC)
            ? new ClientSecretBasic(client, new Secret(clientSecret))
            : new ClientSecretPost(client, new Secret(clientSecret));
    return new TokenRequest.Builder(endpoint, authentication, grant).build();
  }

  private Identity validate(String idToken, @Nullable Nonce nonce) {
    JWSKeySelector<SecurityContext> keySelector = known().keySelector;
    try {
      SignedJWT jwt = SignedJWT.parse(idToken);
      IDTokenClaimsSet claims =
          new IDTokenValidator(issuer, clientOf(jwt.getJWTClaimsSet()), keySelector, null)
              .validate(jwt, nonce);
      checkHasBegun(jwt.getJWTClaimsSet());
      return new Identity(
          AccountName.atProvider(issuer.getValue(), claims.getSubject().getValue()), idToken);
    } catch (RateLimitReachedException e) {
      throw new Refused(
          Reason.UNAVAILABLE, "the ID token's key is not known yet: try again in a moment");
    } catch (KeySourceException e) {
      throw unavailable("Cannot read the keys of", e.toString());
    } catch (ParseException | BadJOSEException | JOSEException | RuntimeException e) {
      // Unchecked, for a header or a claim that the parser did not foresee.
      throw wrong("the ID token is refused: " + e.getMessage());
    }
  }

  /** Nimbus checks the other times, and allows the clocks to differ by as much. */
  private static void checkHasBegun(JWTClaimsSet claims) throws BadJOSEException {
    Instant latest = Instant.now().plusSeconds(IDTokenValidator.DEFAULT_MAX_CLOCK_SKEW);
    if (claims.getNotBeforeTime() != null
        && claims.getNotBeforeTime().toInstant().isAfter(latest)) {
      throw new BadJOSEException("it is not valid yet");
    }
  }

  /** Nimbus checks for one client id among the audiences, and not who the token was issued to. */
  private ClientID clientOf(JWTClaimsSet claims) throws ParseException, BadJOSEException {
    String party = claims.getStringClaim("azp");
    if (party != null && !clientIds.contains(party)) {
      throw new BadJOSEException("it was issued to another client, " + party);
    } else if (party == null
        && claims.getAudience().size() > 1
        && !clientIds.containsAll(claims.getAudience())) {
      throw new BadJOSEException("it has no azp, and another client is among its audiences");
    }
    return new ClientID(
        clientIds.stream()
            .filter(claims.getAudience()::contains)
            .findFirst()
            .orElse(clientIds.get(0)));
  }

  private Discovered known() {
    Discovered known = discovered;
    if (known == null) {
      throw new Refused(Reason.UNAVAILABLE, "the sign-in provider cannot be reached");
    }
    return known;
  }

  private Refused unavailable(String what, String cause) {
    warn(what, cause);
    return new Refused(Reason.UNAVAILABLE, "the sign-in provider fails; the server's log says how");
  }

  /** Once for as long as the cause stays the same. */
  private void warn(String what, String cause) {
    if (!cause.equals(lastTrouble)) {
      lastTrouble = cause;
      LOG.warn("{} the OpenID Connect provider {}: {}", what, issuer, OneLine.of(cause));
    }
  }

  private static Refused wrong(String text) {
    return new Refused(Reason.BAD_CREDENTIALS, StringUtils.abbreviate(text, MAX_QUOTED_CHARACTERS));
  }
}
