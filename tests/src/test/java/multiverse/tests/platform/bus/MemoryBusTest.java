package multiverse.tests.platform.bus;

import multiverse.platform.bus.Broker;
import multiverse.platform.bus.MemoryBus;

class MemoryBusTest extends BusContract {
  @Override
  Broker open() {
    return new MemoryBus();
  }
}
