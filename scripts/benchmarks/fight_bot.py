# Runs after playerclient.py in `scripts/bench.sh fight`, and makes the walker strike once a second.
from multiverse.simpleclient import SimpleClient
from multiverse.simpleclient.bench import Striker

Striker.arm(SimpleClient.getInstantiatingSimpleClient())
