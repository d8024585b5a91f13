package multiverse.tests.edge.browser;

import static multiverse.tests.harness.Run.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebElement;

/** Targets, abilities and health, by mouse and keys. */
abstract class CombatChecks extends PageChecks {
  @Test
  void aPlayerTargetsAndStrikesAndSeesHealthAndHits() {
    play(42, "Duellist");
    assertThat(browser.text("#combat")).as("without abilities").isEmpty();
    browser.say("/arm");
    browser.awaitText("#own-health", "Duellist · 50 / 100");
    assertThat(browser.text("#abilities")).containsIgnoringCase("<i>wish</i>");
    browser.actions().sendKeys("1").perform();
    browser.awaitText("#combat-problem", "Choose a target");

    WebElement wolfsBar = browser.find("#vitals .bar.mob");
    assertThat(wolfsBar.getDomAttribute("style")).contains("--share: 0.75;");
    browser.actions().moveToElement(wolfsBar).click().perform();
    browser.awaitText("#target-health", "<b>Wolf</b> · 30 / 40");
    browser.actions().sendKeys("1").perform();
    browser.awaitText("#target-health", "15 / 40");
    browser.awaitText("#vitals", "15");
    browser.awaitText("#casting", "strike");
    assertThat(browser.find("#vitals .bar.targeted").getDomAttribute("style"))
        .contains("--share: 0.375;");
    assertThat(browser.find("#abilities button").getDomAttribute("style"))
        .as("the share of the cooldown that is left")
        .containsPattern("--share: (1|0.[5-9])");

    browser.actions().sendKeys(Keys.ESCAPE).perform();
    eventually(() -> assertThat(browser.text("#target-health")).isEmpty());
    browser.actions().sendKeys("t").perform();
    browser.awaitText("#target-health", "15 / 40");
    browser.find("#chat-input").sendKeys("1", Keys.ESCAPE);
    browser.find("#abilities button").click();
    browser.awaitText("#target-health", "· 0 / 40");
    browser.find("#leave").click();
  }
}
