package multiverse.tests.project;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleNameEndingWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaFieldAccess;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  private static final String[] ROLES = {
    "multiverse.roles.login..",
    "multiverse.roles.proxy..",
    "multiverse.roles.world..",
    "multiverse.roles.mob..",
    "multiverse.roles.social.."
  };

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("multiverse");

  @Test
  void eachLayerUsesOnlyThoseBelowIt() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("app")
        .definedBy("multiverse.app..")
        .layer("ops")
        .definedBy("multiverse.ops..")
        .layer("scripting")
        .definedBy("multiverse.scripting..")
        .layer("roles")
        .definedBy("multiverse.roles..")
        .layer("game")
        .definedBy("multiverse.game..")
        .layer("edge")
        .definedBy("multiverse.edge..")
        .layer("cluster")
        .definedBy("multiverse.cluster..")
        .layer("platform")
        .definedBy("multiverse.platform..", "multiverse.store..")
        .whereLayer("app")
        .mayNotBeAccessedByAnyLayer()
        .whereLayer("ops")
        .mayOnlyBeAccessedByLayers("app")
        .whereLayer("scripting")
        .mayOnlyBeAccessedByLayers("app")
        .whereLayer("roles")
        .mayOnlyBeAccessedByLayers("app", "scripting")
        .whereLayer("game")
        .mayOnlyBeAccessedByLayers("app", "ops", "roles", "scripting")
        .whereLayer("edge")
        .mayOnlyBeAccessedByLayers("app", "ops", "roles", "game")
        .whereLayer("cluster")
        .mayOnlyBeAccessedByLayers("app", "ops", "roles", "scripting", "game")
        .whereLayer("platform")
        .mayNotAccessAnyLayer()
        .check(PRODUCT);
  }

  @Test
  void theAssemblyDoesNotReachIntoAWorldManagerOrAProxy() {
    noClasses()
        .that()
        .resideInAPackage("multiverse.app..")
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("multiverse.roles.world.*", "multiverse.roles.proxy.*")
                .and(not(simpleNameEndingWith("MXBean"))))
        .because("their parts are public only so that the role's other packages can use them")
        .check(PRODUCT);
  }

  @Test
  void onlyTheAssemblyAndTheScriptApiKnowARole() {
    for (String role : ROLES) {
      noClasses()
          .that()
          .resideOutsideOfPackages(
              role,
              "multiverse.app.process",
              "multiverse.app.simulation",
              "multiverse.scripting.jython")
          .should()
          .dependOnClassesThat()
          .resideInAPackage(role)
          .because("roles share only messages")
          .check(PRODUCT);
    }
  }

  @Test
  void inTheServerOnlyScriptingUsesJython() {
    noClasses()
        .that()
        .resideInAPackage("multiverse.[app|ops|roles|game|edge|cluster|platform|store]..")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("org.python..")
        .check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "Control, Ownership",
    "Body, EntityRegistry",
    "Walls, WallCollisions",
    "Saves, EntitySaver",
    "Departure, Departures"
  })
  void eachPartOfAnEntityHasOneWriter(String part, String writer) {
    assertThat(
            PRODUCT.get("multiverse.roles.world.entities.Entity$" + part).getFieldAccessesToSelf())
        .filteredOn(access -> access.getAccessType() == JavaFieldAccess.AccessType.SET)
        .extracting(access -> access.getOriginOwner().getSimpleName())
        .filteredOn(name -> !name.equals(part))
        .containsOnly(writer);
  }

  @Test
  void packagesHaveNoCycles() {
    slices().matching("multiverse.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void rolesUseOnlyTheTimeRandomnessAndThreadsThatTheyAreHanded() {
    noClasses()
        .that()
        .resideInAnyPackage(ROLES)
        .or()
        .resideInAPackage("multiverse.scripting..")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Math.class, "random")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, Random.class)
        .orShould()
        .dependOnClassesThat()
        .resideInAnyPackage("io.netty.channel..", "io.nats..")
        .because("the simulation must be able to replay them")
        .check(PRODUCT);
  }
}
