/* Another Link application, for the tests. `link_peer BPM METER` joins a session, and answers each
 * line of its input with the steady clock, its peers, the tempo, the beat and whether it plays.
 * A line of "tempo BPM", "start" or "stop" first does that. It uses none of the daemon's code. */
#include <ableton/Link.hpp>
#include <cstdio>
#include <iostream>

int main(int argc, char **argv)
{
    if (argc != 3 || !getenv("TERRASONG_PRIVATE_NETWORK")) {
        fputs("Usage: link_peer BPM METER, and only in the private network of tests/run\n", stderr);
        return 2;
    }
    const double meter = std::stod(argv[2]);
    ableton::Link link(std::stod(argv[1]));
    link.enableStartStopSync(true);
    link.enable(true);
    for (std::string line; std::getline(std::cin, line);) {
        auto state = link.captureAppSessionState();
        const auto now = link.clock().micros();
        const std::chrono::duration<double> steady =
            std::chrono::steady_clock::now().time_since_epoch();
        if (line.rfind("tempo ", 0) == 0)
            state.setTempo(std::stod(line.substr(6)), now);
        else if (line == "start" || line == "stop")
            state.setIsPlaying(line == "start", now);
        link.commitAppSessionState(state);
        printf("%.6f %zu %.4f %.6f %s\n", steady.count(), link.numPeers(), state.tempo(),
               state.beatAtTime(now, meter), state.isPlaying() ? "playing" : "stopped");
        fflush(stdout);
    }
}
