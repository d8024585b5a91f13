package multiverse.mob;

import multiverse.control.Controller;
import multiverse.runtime.RoleContext;

/** What all the mobs of a role share. */
record Habitat(
    RoleContext context,
    Controller controller,
    Agenda agenda,
    Senses senses,
    ScriptGuard scripts,
    MobFigures figures) {
  long nowMs() {
    return context.clock().nowMs();
  }
}
