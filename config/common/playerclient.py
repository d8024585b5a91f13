# The default script of bin/multisimple.sh: the bot walks at random in a 400 m square around the
# spawn marker, and changes its motion every 1.4 s on average. Units are millimetres and
# milliseconds. Options given with -X come after these, and win.
from multiverse.simpleclient import PlayerClient

PlayerClient("--marker spawn --square_side 400000 --random_start"
             " --player_speed 7000 --max_active_time 5000 --max_idle_time 600")
