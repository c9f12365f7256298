/* Configs. Whatever is accepted can be printed, and what is printed is accepted. */
#include "config/config_print.h"
#include "fuzz/rig.h"

static struct config *parse(const uint8_t *bytes, size_t size, const struct settings *former,
                            struct error *error)
{
    struct text_file file = rig_file(bytes, size);
    enum config_fault fault;
    struct config *config =
        config_parse(&file, &(struct config_source){"/fuzz/a.conf"}, former, &fault, error);
    free(file.bytes);
    return config;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error error;
    struct layout layout;
    char *printed;
    size_t printed_size;
    struct config *config = parse(bytes, size, NULL, &error);
    if (!config)
        return 0;
    output_layout_load(config, RIG_RATE_HZ, &layout, NULL, &error);
    FILE *out = open_memstream(&printed, &printed_size);
    config_print(config, out);
    fclose(out);
    struct config *again = parse((const uint8_t *)printed, printed_size, &config->settings, &error);
    if (!again) {
        fprintf(stderr, "%s\n", error.text);
        abort();
    }
    free(printed);
    config_free(again);
    config_free(config);
    return 0;
}
