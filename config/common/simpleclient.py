# The default script of bin/simpleclient.sh: the bot logs in, and stands.
from multiverse.simpleclient import LoginResponseHandler, SimpleClient

LOGIN_RESPONSE = 81

client = SimpleClient.getInstantiatingSimpleClient()
client.getDispatcher().registerHandler(LOGIN_RESPONSE, LoginResponseHandler())
