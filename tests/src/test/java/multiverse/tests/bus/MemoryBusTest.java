package multiverse.tests.bus;

import multiverse.bus.Broker;
import multiverse.bus.MemoryBus;

class MemoryBusTest extends BusContract {
  @Override
  Broker open() {
    return new MemoryBus();
  }
}
