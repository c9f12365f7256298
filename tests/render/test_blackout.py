"""/palette/blackout makes every colour black at once, and loses nothing."""
import numpy as np

SHOW = {"/clock/source": "fixed", "/clock/bpm": 120, "/layer/source": "manual", "/layer/manual": 3, "/palette/blend": 20,
        "/spawn/lifetime": 6}
COLOURS = [f"/palette/{word}" for word in "main secondary accent sky horizon fog light gradient".split()]
COLOURS += [f"/spawn/slot/{word}" for word in ("red", "green", "blue")]
# It begins and ends just before a beat, whose spheres have been announced but not yet born.
BLACKOUT = ["2.98 /palette/blackout i 1", "4.98 /palette/blackout i 0"]


def render(product, script, seconds=6):
    return product.render(seconds=seconds, only="/palette,/spawn", settings=SHOW, script=script).log


def known_spheres(log, time):
    """The colour of each, for a client that follows the events."""
    spheres = {}
    for message in log:
        if message.address == "/spawn/new" and message.time < time:
            assert message.args[0] not in spheres
            spheres[message.args[0]] = message.args[9:]
        elif message.address == "/spawn/end" and message.time < time:
            del spheres[message.args[0]]
    return spheres


def test_colours_go_at_once_and_come_back_as_they_would_have_been(product):
    plain, log = render(product, ["2 /palette/renew"]), render(product, ["2 /palette/renew", *BLACKOUT])
    for address in COLOURS:
        assert np.any(plain.at(address, 2.99, 4.98).args) and not np.any(log.at(address, 2.99, 4.98).args), address
        assert log.at(address, 4.99) == plain.at(address, 4.99), address
    living = known_spheres(plain, 3.2)
    assert len(living) > 4 and known_spheres(log, 3.2) == {number: [0, 0, 0] for number in living}
    assert known_spheres(log, 5.2) == known_spheres(plain, 5.2)


def test_states_and_saved_scenes_neither_end_nor_begin_one(product):
    log = render(product, ["1 /state/save s lit", "1.1 /scene/save s lit", "2 /palette/blackout i 1", "2.5 /state/save s dark",
                           "3 /state/load s lit", "3.5 /scene/load sf lit 0", "4 /palette/blackout i 0", "5 /state/load s dark"])
    assert not np.any(log.at("/palette/main", 2.01, 4).args) and not np.any(list(known_spheres(log, 3.9).values()))
    assert np.all(np.any(log.at("/palette/main", 4.01).args, axis=1))
    assert np.all(np.any(list(known_spheres(log, 5.9).values()), axis=1))
