package multiverse.game.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccountFileTest {
  @TempDir Path folder;

  private List<NewAccount> read(String text) throws IOException {
    return AccountFile.read(Files.writeString(folder.resolve("accounts.csv"), text));
  }

  @Test
  void everyWayOfSavingItGivesTheSameAccounts() throws IOException {
    for (String text :
        List.of(
            "Zoë,secret one\nbob,\"secret,two\",yes\n",
            "\uFEFFName,Password,Operator\r\nZoë,secret one,\r\n,,\r\nbob,\"secret,two\",TRUE",
            "Our testers, 2nd wave;;\n\nUser name;Password;Operator\nZoë ; secret one;no\nbob;secret,two;x\n",
            "password\temail\tusername\toperator\nsecret one\tz@x\tZoë\t0\nsecret,two\t\tbob\t1\n")) {
      assertThat(read(text))
          .as(text)
          .containsExactly(
              new NewAccount(new AccountName("Zoë"), "secret one", false),
              new NewAccount(new AccountName("bob"), "secret,two", true));
    }
  }

  @Test
  void aBadRowIsNamedWithoutShowingItsPassword() {
    Map.of(
            "ann,secret one\nANN,secret two\n", "line 2: the name is also on line 1",
            "ann,secret one\n\nbob,secret\n", "line 3: a password has 8 to 256",
            "secret one,ann\n", "line 1: a name is",
            "ann,secret one,secret two\n", "line 1: operator must be",
            "name,password\n", "no accounts")
        .forEach(
            (text, message) ->
                assertThatIllegalArgumentException()
                    .isThrownBy(() -> read(text))
                    .withMessageContaining(message)
                    .withMessageNotContaining("secret"));
  }
}
