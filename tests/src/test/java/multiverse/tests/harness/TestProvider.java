package multiverse.tests.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.util.JSONObjectUtils;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.nimbusds.openid.connect.sdk.AuthenticationRequest;
import com.nimbusds.openid.connect.sdk.Nonce;
import java.io.IOException;
import java.net.CookieManager;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import multiverse.protocol.AuthorizationCode;
import org.apache.commons.lang3.StringUtils;

/** npm's oidc-provider on loopback. See tests/oidc-provider. */
public final class TestProvider implements AutoCloseable {
  private static final Path FOLDER = ScratchWorld.HOME.resolve("tests/oidc-provider");

  public final String issuer;

  private final String redirectUri;
  private final Run node;

  public TestProvider(String redirectUri) throws IOException {
    this.redirectUri = redirectUri;
    install();
    int port = Ports.free();
    issuer = "http://localhost:" + port;
    node =
        new Run(
            new ProcessBuilder(Needs.program("node"), "provider.js", "" + port, redirectUri)
                .directory(FOLDER.toFile()));
    node.awaitOutput("Listening");
  }

  /** Calls one of the routes under /test. */
  public String control(String route, Map<String, ?> body) {
    return send(
            HttpClient.newHttpClient(),
            post(issuer + "/test/" + route, JSONObjectUtils.toJSONString(body)))
        .body();
  }

  /** Goes through the provider's pages as a browser does. */
  public AuthorizationCode authorize(String clientId, String subject) {
    CodeVerifier verifier = new CodeVerifier();
    Nonce nonce = new Nonce();
    URI next =
        new AuthenticationRequest.Builder(
                ResponseType.CODE,
                new Scope("openid"),
                new ClientID(clientId),
                URI.create(redirectUri))
            .endpointURI(URI.create(issuer + "/auth"))
            .nonce(nonce)
            .codeChallenge(verifier, CodeChallengeMethod.S256)
            .build()
            .toURI();
    HttpClient browser = HttpClient.newBuilder().cookieHandler(new CookieManager()).build();
    while (!next.toString().startsWith(redirectUri)) {
      HttpRequest.Builder request =
          next.getPath().startsWith("/interaction")
              ? post(next.toString(), "login=" + subject)
              : HttpRequest.newBuilder(next);
      HttpResponse<String> response = send(browser, request);
      next =
          next.resolve(
              response
                  .headers()
                  .firstValue("location")
                  .orElseThrow(() -> new AssertionError(response.body())));
    }
    return AuthorizationCode.newBuilder()
        .setCode(URLUtils.parseParameters(next.getRawQuery()).get("code").get(0))
        .setCodeVerifier(verifier.getValue())
        .setRedirectUri(redirectUri)
        .setNonce(nonce.getValue())
        .build();
  }

  /** As a native client gets one, by exchanging the code itself. */
  public String idToken(String clientId, String subject) {
    AuthorizationCode code = authorize(clientId, subject);
    String form =
        "grant_type=authorization_code&client_id=%s&code=%s&code_verifier=%s&redirect_uri=%s"
            .formatted(clientId, code.getCode(), code.getCodeVerifier(), redirectUri);
    String answer = send(HttpClient.newHttpClient(), post(issuer + "/token", form)).body();
    assertThat(answer).contains("id_token");
    return StringUtils.substringBetween(answer, "\"id_token\":\"", "\"");
  }

  @Override
  public void close() {
    node.close();
  }

  /** Two test processes may want it at once. */
  private static void install() throws IOException {
    Path installed = FOLDER.resolve("node_modules/.package-lock.json");
    Path lockFile =
        Files.createDirectories(ScratchWorld.HOME.resolve("tests/target"))
            .resolve("oidc-provider.lock");
    try (FileChannel lock =
        FileChannel.open(lockFile, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      lock.lock();
      if (installed.toFile().lastModified()
          < FOLDER.resolve("package-lock.json").toFile().lastModified()) {
        new Run(
                new ProcessBuilder(
                        Needs.program("npm"), "ci", "--no-audit", "--no-fund", "--ignore-scripts")
                    .directory(FOLDER.toFile()))
            .succeeds();
      }
    }
  }

  private static HttpRequest.Builder post(String url, String body) {
    return HttpRequest.newBuilder(URI.create(url))
        .header("content-type", "application/x-www-form-urlencoded")
        .POST(HttpRequest.BodyPublishers.ofString(body));
  }

  private static HttpResponse<String> send(HttpClient client, HttpRequest.Builder request) {
    return client
        .sendAsync(
            request.version(HttpClient.Version.HTTP_1_1).timeout(Run.PATIENCE).build(),
            HttpResponse.BodyHandlers.ofString())
        .join();
  }
}
