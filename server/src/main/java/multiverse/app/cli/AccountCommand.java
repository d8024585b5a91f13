package multiverse.app.cli;

import com.google.common.base.Throwables;
import java.io.BufferedReader;
import java.io.Console;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import multiverse.app.process.ProcessSettings;
import multiverse.game.accounts.AccountAdmin;
import multiverse.game.accounts.AccountFile;
import multiverse.game.accounts.AccountName;
import multiverse.game.accounts.AccountSettings;
import multiverse.game.accounts.AccountTable.Account;
import multiverse.game.accounts.BanTable;
import multiverse.game.accounts.Hashers;
import multiverse.game.accounts.NewAccount;
import multiverse.game.accounts.Passwords;
import multiverse.logging.Logs;
import multiverse.settings.SettingException;
import multiverse.settings.Settings;
import multiverse.store.Databases;
import multiverse.store.SqlStore;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The command line of {@code bin/multiverse.sh account}. */
@Command(
    name = "account",
    sortOptions = false,
    customSynopsis = "multiverse.sh account [OPTION]... VERB [NAME | FILE]",
    description = {
      "",
      "Changes accounts, whether the world runs or not.",
      "A password is asked for, or read from standard input.",
      "",
      "  add NAME       create an account, or --count of them",
      "  import FILE    create those in a CSV file of name,password[,operator]",
      "  password NAME  set a new password, and end the account's sessions",
      "  ban NAME       keep it out, and end its sessions",
      "  unban NAME     let it in again",
      "  operator NAME  let it spectate, teleport and administer; or --revoke that",
      "  signout NAME   end its sessions",
      "  delete NAME    delete it, with its characters, for good",
      "  list           show every account and ban",
      "",
      "An account without a password has a NAME such as steam:7656 from a gateway,",
      "ISSUER#SUBJECT from an OpenID Connect provider, or account_id:7.",
      ""
    })
final class AccountCommand implements Callable<Integer> {
  private static final String NUMBER = "{n}";
  private static final int MAX_COUNT = 100_000;
  private static final int PROGRESS_EVERY = 250;

  /** Each takes 19 MiB of the launcher's small heap. */
  private static final int MAX_THREADS = 3;

  private enum Verb {
    ADD,
    IMPORT,
    PASSWORD,
    BAN,
    UNBAN,
    OPERATOR,
    SIGNOUT,
    DELETE,
    LIST
  }

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Parameters(index = "0", paramLabel = "VERB", hidden = true)
  private Verb verb = Verb.LIST;

  @Parameters(index = "1", arity = "0..1", paramLabel = "NAME", hidden = true)
  private String operand = "";

  @Option(names = "--operator", description = "With add: make it an operator.")
  private boolean operator;

  @Option(
      names = "--count",
      paramLabel = "N",
      description = "With add: {n} in NAME, and in the password, counts N accounts.")
  private @Nullable Integer count;

  @Option(
      names = "--from",
      paramLabel = "N",
      description = "With --count: the first {n} (default 1).")
  private long from = 1;

  @Option(names = "--reason", paramLabel = "TEXT", description = "With ban: shown to the player.")
  private String reason = "";

  @Option(names = "--revoke", description = "With operator: take the mark away.")
  private boolean revoke;

  @Mixin private WorldOptions options = new WorldOptions();

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this text.")
  private boolean unusedHelp;

  /** Runs the command and gives its exit code, if these arguments are for it. */
  static OptionalInt tryRun(String[] arguments) {
    int word = 0;
    while (word < arguments.length && arguments[word].startsWith("-")) {
      word += arguments[word].matches("-[wpP]") ? 2 : 1;
    }
    if (word >= arguments.length || !arguments[word].equalsIgnoreCase("account")) {
      return OptionalInt.empty();
    }
    List<String> rest = new ArrayList<>(List.of(arguments));
    rest.remove(word);
    return OptionalInt.of(
        new CommandLine(new AccountCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .execute(rest.toArray(String[]::new)));
  }

  @Override
  public Integer call() {
    checkUsage();
    try {
      Settings settings = new LocalWorld(options, false).settings();
      checkWorld(settings);
      // Input is read and checked first, so that a mistake changes nothing.
      Consumer<AccountAdmin> work = prepare();
      Logs.start("account", settings.get(ProcessSettings.LOG_LEVEL));
      try (SqlStore store =
          new SqlStore(Databases.open(settings, ProcessSettings.defaultDatabase(settings)))) {
        int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
        work.accept(new AccountAdmin(store, Hashers.pool(threads)));
      }
      return 0;
    } catch (CharacterCodingException e) {
      System.err.println("multiverse.sh: standard input is not UTF-8 text");
    } catch (IllegalArgumentException | SettingException | IOException e) {
      System.err.println("multiverse.sh: " + e.getMessage());
    } catch (CompletionException e) {
      System.err.println("multiverse.sh: the database failed: " + Throwables.getRootCause(e));
    }
    return 1;
  }

  /** A slip here would otherwise change a database that nothing reads. */
  private void checkWorld(Settings settings) {
    ProcessSettings.check(settings).forEach(warning -> System.err.println("warning: " + warning));
    ProcessSettings.worldFolder(settings);
    boolean isTheWorlds =
        switch (verb) {
          case BAN, UNBAN, SIGNOUT, LIST -> true;
          case OPERATOR, DELETE -> name().isAtGateway();
          case ADD, IMPORT, PASSWORD -> false;
        };
    if (!isTheWorlds && AccountSettings.leavesAccountsToMaster(settings)) {
      throw new IllegalArgumentException(
          "this world's accounts are at its master: run this with the master's MV_VAR and settings");
    }
    if (verb == Verb.OPERATOR
        && name().isAtGateway()
        && settings.isSet(AccountSettings.MASTER_WORLDS)) {
      System.err.println(
          "warning: a master's mark has no effect on a gateway's player: run this at each world");
    }
  }

  private Consumer<AccountAdmin> prepare() throws IOException {
    return switch (verb) {
      case ADD -> count == null ? addOne() : addMany(numbered(count));
      case IMPORT -> addMany(AccountFile.read(Path.of(operand)));
      case PASSWORD -> {
        AccountName name = new AccountName(operand).checked();
        String password = Passwords.checked(readPassword());
        yield saying(
            accountAdmin -> accountAdmin.setPassword(name, password), "has a new password");
      }
      case BAN -> {
        String checked = BanTable.checkedReason(reason);
        yield accountAdmin -> System.out.println(accountAdmin.ban(name(), checked));
      }
      case UNBAN -> accountAdmin -> System.out.println(accountAdmin.unban(name()));
      case DELETE -> saying(accountAdmin -> accountAdmin.delete(name()), "is deleted");
      case OPERATOR ->
          saying(
              accountAdmin -> accountAdmin.setOperator(name(), !revoke),
              revoke ? "is not an operator" : "is an operator from its next sign-in");
      case SIGNOUT ->
          accountAdmin ->
              System.out.printf(
                  "%s is signed out; characters in this world: %d%n",
                  name(), accountAdmin.signOut(name()));
      case LIST -> AccountCommand::list;
    };
  }

  private Consumer<AccountAdmin> addOne() throws IOException {
    NewAccount account =
        new NewAccount(new AccountName(operand).checked(), readPassword(), operator);
    return accountAdmin -> {
      if (accountAdmin.create(List.of(account), done -> {}) == 0) {
        throw new IllegalArgumentException("the account " + account + " exists already");
      }
      System.out.println("Created " + account);
    };
  }

  private List<NewAccount> numbered(int size) throws IOException {
    String password = readPassword();
    return LongStream.range(from, from + size)
        .mapToObj(
            number ->
                new NewAccount(
                    new AccountName(operand.replace(NUMBER, "" + number)),
                    password.replace(NUMBER, "" + number),
                    operator))
        .toList();
  }

  private static Consumer<AccountAdmin> addMany(List<NewAccount> accounts) {
    return accountAdmin -> {
      int created =
          accountAdmin.create(
              accounts,
              done -> {
                if (done % PROGRESS_EVERY == 0 && done < accounts.size()) {
                  System.err.println(done + " of " + accounts.size());
                }
              });
      int existing = accounts.size() - created;
      System.out.println(
          "Created "
              + created
              + (created == 1 ? " account" : " accounts")
              + (existing == 0 ? "" : "; " + existing + " existed already, and did not change"));
    };
  }

  private Consumer<AccountAdmin> saying(Consumer<AccountAdmin> change, String outcome) {
    return change.andThen(accountAdmin -> System.out.println(name() + " " + outcome));
  }

  private static void list(AccountAdmin accountAdmin) {
    Map<Long, BanTable.Ban> bans = new LinkedHashMap<>();
    accountAdmin.bans().forEach(ban -> bans.putIfAbsent(ban.accountId(), ban));
    for (Account account : accountAdmin.list()) {
      BanTable.Ban ban = bans.remove(account.id());
      System.out.println(
          account.name()
              + (account.operator() ? "\toperator" : "")
              + (ban == null ? "" : describe(ban)));
    }
    bans.values().forEach(ban -> System.out.println(ban.name() + describe(ban)));
  }

  private static String describe(BanTable.Ban ban) {
    return ("\tbanned " + (ban.byMaster() ? "(by the master) " : "") + ban.reason())
        .stripTrailing();
  }

  private AccountName name() {
    return AccountName.typed(operand);
  }

  /** Never an argument, which other users could read in the list of processes. */
  @SuppressWarnings("SystemConsoleNull")
  private static String readPassword() throws IOException {
    Console terminal = System.console();
    if (terminal == null) {
      String line =
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8.newDecoder()))
              .readLine();
      if (line == null) {
        throw new IllegalArgumentException("standard input has no password");
      }
      return line.replaceFirst("^\uFEFF", "");
    }
    char[] typed = Objects.requireNonNullElse(terminal.readPassword("Password: "), new char[0]);
    if (!Arrays.equals(typed, terminal.readPassword("Again: "))) {
      throw new IllegalArgumentException("the two passwords differ");
    }
    return new String(typed);
  }

  private void checkUsage() {
    String word = verb.name().toLowerCase(Locale.ROOT);
    require(
        operand.isEmpty() == (verb == Verb.LIST),
        word
            + (verb == Verb.LIST
                ? " takes no name"
                : verb == Verb.IMPORT ? " needs a file" : " needs a name"));
    require(verb == Verb.ADD || (!operator && count == null), "--operator and --count go with add");
    require(count != null || from == 1, "--from goes with --count");
    require(verb == Verb.BAN || reason.isEmpty(), "--reason goes with ban");
    require(verb == Verb.OPERATOR || !revoke, "--revoke goes with operator");
    require(
        count == null || (count >= 1 && count <= MAX_COUNT && operand.contains(NUMBER)),
        "--count must be from 1 to " + MAX_COUNT + ", with a name such as 'player{n}'");
  }

  private void require(boolean condition, String message) {
    if (!condition) {
      throw new ParameterException(spec.commandLine(), message);
    }
  }
}
