/* terrasongd: reads the options and the config, and picks what to run. */
#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>

#include "base/log.h"
#include "base/monotonic.h"
#include "config/config_print.h"
#include "config/input_files.h"
#include "control/loaded_config.h"
#include "control/state_store.h"
#include "run/export.h"
#include "run/live.h"
#include "run/render.h"

static void draw_seed(const struct options *options, struct config *config)
{
    uint32_t bits;
    if (config->lines[PARAM_SEED_WORLD])
        return;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits)
        bits = (uint32_t)monotonic_ns();
    config->settings.numbers[PARAM_SEED_WORLD] = (float)(bits % COUNTER_WRAP);
    if (!state_store_will_resume(options, &config->settings))
        log_print(LOG_LEVEL_INFO, "seed %u; --seed %u brings this world back", bits % COUNTER_WRAP,
                  bits % COUNTER_WRAP);
}

/* Takes over the config. */
static bool run(const struct options *options, struct config *config, struct error *error)
{
    if (options->mode != MODE_CHECK)
        draw_seed(options, config);
    if (options->mode == MODE_LIVE)
        return live_run(options, config, error);
    if (options->mode == MODE_RENDER)
        return render_run(options, config, error);
    const bool good =
        options->mode == MODE_EXPORT
            ? export_run(&config->settings, options->export_path, options->chunks, error)
            : loaded_config_check(options, config, error);
    if (good && options->mode == MODE_CHECK)
        config_print(config, stdout);
    config_free(config);
    return good;
}

static enum exit_status start(struct options *options, struct error *error)
{
    if (options->mode == MODE_HELP) {
        options_print_help(stdout);
    } else if (options->mode == MODE_VERSION) {
        puts("terrasongd " PACKAGE_VERSION);
    } else {
        enum config_fault fault;
        struct config *config = config_load(&options->config, NULL, &fault, error);
        if (!config)
            return fault == CONFIG_FAULT_OPTION ? EXIT_BAD_USAGE : EXIT_FAILED;
        if (!input_files_sort(options, &config->settings, error)) {
            config_free(config);
            return EXIT_BAD_USAGE;
        }
        if (!run(options, config, error))
            return EXIT_FAILED;
    }
    if (fflush(stdout) == 0 && !ferror(stdout))
        return EXIT_DONE;
    error_set(error, "cannot write to standard output: %s", strerror(errno));
    return EXIT_FAILED;
}

int main(int count, char **words)
{
    struct options options;
    struct error error;
    /* A file that may grow no further is a failed write like any other. */
    signal(SIGXFSZ, SIG_IGN);
    const enum exit_status status =
        options_parse(&options, count, words, &error) ? start(&options, &error) : EXIT_BAD_USAGE;
    if (status != EXIT_DONE)
        log_print(LOG_LEVEL_ERROR, "%s", error.text);
    options_clear(&options);
    return status;
}
