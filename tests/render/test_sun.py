"""The sun of a place, and the hours and weekdays that pools and scenes keep to."""
import datetime
import time

import numpy as np
import pytest

from support import music

MIDSUMMER, MIDWINTER = "2027-06-21", "2027-12-21"
MONDAY, FRIDAY, SATURDAY = "2027-06-21", "2027-06-25", "2027-06-26"
DAY_S = 96
WHOLE_DAY = {"/day/length": DAY_S, "/day/hour": 0, "/osc/rate": 10}


def place(latitude, date):
    return {"/day/sun_source": "place", "/day/latitude": latitude, "/day/date": date}


def at_hour(hour):
    return {"/day/source": "manual", "/day/hour": hour}


def last(product, address, settings):
    return product.render(seconds=1, only=address, settings=settings).log.at(address)[-1].args


def set_wall_clock(product, hour):
    """Picks a time zone in which it is that hour now, and returns its date."""
    now = int(time.time())
    ahead_s = (round(hour * 3600) - now) % 86400
    product.env["TZ"] = f"WALL-{ahead_s // 3600}:{ahead_s // 60 % 60:02}:{ahead_s % 60:02}"
    return datetime.datetime.fromtimestamp(now + ahead_s, datetime.timezone.utc).date()


def starts(product, seconds, settings, **keys):
    """When a pool that never rests starts its clips."""
    keys = {"path": product.clip_folder([music.tone(440, 0.1)]), "gap_min": 0, "gap_max": 0, **keys}
    config = "[pool p]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items())
    return np.array(product.render(seconds=seconds, only="/clip/start", config=config, settings=settings).log.times)


@pytest.mark.parametrize("settings, azimuth, elevation", [
    (at_hour(6), 90, 0), (at_hour(12), 180, 50),
    ({**at_hour(12), **place(52, MIDSUMMER)}, 180, 61.4), ({**at_hour(12), **place(52, MIDWINTER)}, 180, 14.6),
    ({**at_hour(12), **place(-34, MIDSUMMER)}, 0, 32.6), ({**at_hour(0), **place(78, MIDSUMMER)}, 0, 11.4),
    ({**at_hour(14.28), **place(40.4, MIDSUMMER), "/day/longitude": -3.7, "/day/utc_offset": 2}, 180, 73),  # Madrid
])
def test_where_the_sun_is(product, settings, azimuth, elevation):
    found = last(product, "/day/sun", settings)
    assert (found[0] - azimuth + 180) % 360 == pytest.approx(180, abs=0.5) and found[1] == pytest.approx(elevation, abs=0.1)


def test_a_longitude_goes_by_the_computers_time_zone(product):
    product.env["TZ"] = "SPAIN-2"
    settings = {**at_hour(14.28), **place(40.4, MIDSUMMER), "/day/longitude": -3.7}
    assert last(product, "/day/sun", settings)[0] == pytest.approx(180, abs=0.5)


def test_the_light_and_the_birds_follow_the_season(product):
    def light(settings):
        return sum(last(product, "/palette/light", {"/layer/source": "manual", "/layer/manual": 3, "/layer/tween": 0, **settings}))

    def song_count(settings):
        return len(product.render(seconds=100, only="/bird/song", settings=settings).log)

    assert light({**at_hour(6), **place(55, MIDWINTER)}) == light(at_hour(0)) < light({**at_hour(6), **place(55, MIDSUMMER)})
    assert light({**at_hour(12), **place(78, MIDWINTER)}) < light({**at_hour(0), **place(78, MIDSUMMER)})
    assert song_count({**at_hour(3.5), **place(55, MIDSUMMER)}) > 5 * song_count({**at_hour(3.5), **place(55, MIDWINTER)}) > 0


@pytest.mark.parametrize("settings, least, most", [({}, 0, 1), (place(80, MIDSUMMER), 0, 0), (place(80, MIDWINTER), 1, 1)])
def test_a_polar_day_has_no_night_and_a_polar_night_no_day(product, settings, least, most):
    night = product.render(seconds=DAY_S, only="/day/night", settings={**WHOLE_DAY, **settings}).log.column()
    assert (min(night), max(night)) == (least, most)


DAWN = {"hour_from_base": "sunrise", "hour_from": -1, "hour_to_base": "sunrise", "hour_to": 2}
DARK = {"hour_from_base": "sunset", "hour_to_base": "sunrise"}
EVENING = {"hour_from": 19, "hour_to_base": "sunset"}


@pytest.mark.parametrize("keys, settings, spans", [
    (DAWN, {}, [(5, 8)]),
    (DAWN, place(52, MIDWINTER), [(7.13, 10.13)]),
    (DARK, place(52, MIDSUMMER), [(0, 3.63), (20.37, 24)]),
    (DARK, place(80, MIDSUMMER), []),
    (DARK, place(80, MIDWINTER), [(0, 24)]),
    (EVENING, place(52, MIDSUMMER), [(19, 20.37)]),
    (EVENING, place(52, MIDWINTER), []),
    ({"hour_from_base": "sunrise", "hour_to": 2}, {}, [(0, 2), (6, 24)]),
    ({"hour_from": 22, "hour_to": 2, "weekdays": "fri"}, {"/day/date": FRIDAY}, [(0, 2), (22, 24)]),
    ({"weekdays": "tue-sun"}, {"/day/date": MONDAY}, []),
])
def test_a_pool_keeps_its_hours(product, keys, settings, spans):
    hours = starts(product, DAY_S - 0.1, {**WHOLE_DAY, **settings}, **keys) * 24 / DAY_S
    runs = np.split(hours, np.flatnonzero(np.diff(hours) > 0.2) + 1) if len(hours) else []
    assert [end for run in runs for end in (run[0], run[-1])] == pytest.approx([end for span in spans for end in span], abs=0.08)


def test_friday_night_lasts_into_saturday(product):
    def plays(date, hour):
        return len(starts(product, 1, {**at_hour(hour), "/day/date": date}, hour_from=22, hour_to=2, weekdays="fri")) > 0

    assert [plays(FRIDAY, 1), plays(FRIDAY, 23), plays(SATURDAY, 1), plays(SATURDAY, 23)] == [False, True, True, False]


def test_the_weekday_turns_at_the_computers_midnight(product):
    tomorrow = set_wall_clock(product, 23 + 59 / 60) + datetime.timedelta(1)
    times = starts(product, 70, {}, weekdays="mon tue wed thu fri sat sun".split()[tomorrow.weekday()])
    assert 0 < times[0] < 60.3 and times[-1] > 69 and len(times) < 600


GALLERY = """[day]\nsource = wall\nshift = -4\n[scene]\nadvance = hour\norder = open, night, monday
[scene open]\nclock = wall\nhour_from = 10\nhour_to = 18\nweekdays = tue-sun\n/bird/activity = 1
[scene night]\nclock = wall\nhour_from = 18\nhour_to = 10\n/bird/activity = 0
[scene monday]\nclock = wall\nweekdays = mon\n/bird/activity = 0\n"""


@pytest.mark.parametrize("date, ends_in", [(FRIDAY, "open"), (MONDAY, "monday")])
def test_a_gallery_opens_at_ten_to_a_dawn(product, date, ends_in):
    set_wall_clock(product, 9 + 59 / 60)
    log = product.render(seconds=61, only="/scene/change,/day/phase", config=GALLERY, settings={"/day/date": date, "/osc/rate": 1}).log
    scenes = log.at("/scene/change").column()
    assert scenes[-1] == ends_in and "open" not in scenes[:-1] and scenes[0] != "open"
    assert 24 * log.at("/day/phase")[-1].args[0] == pytest.approx(6, abs=0.02)


@pytest.mark.parametrize("lines, words", [
    ("[day]\ndate = 2027-02-29", '"2027-02-29" is not a date'), ("[day]\ndate = 21/06/2027", "as 2027-06-21"),
    ("[scene a]\nweekdays = mon, fry", '"fry" is not a weekday'),
])
def test_a_faulty_date_or_weekday_is_refused(product, lines, words):
    config = product.text_file(lines, ".conf")
    done = product.run(*product.daemon_words(config), "--check")
    assert done.returncode != 0 and f"{config}:2" in done.stderr and words in done.stderr
