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

static void parse_as_learned_bindings(const uint8_t *bytes, size_t size)
{
    static struct learned_list list;
    struct text_file file = rig_file(bytes, size);
    struct binding binding;
    struct error error;
    if (learned_file_parse(&file, &list, &error))
        for (int i = 0; i < list.count; i++)
            binding_of_action(&binding, engine_settings(rig_get()->engine), list.entries[i].action,
                              &error);
    free(file.bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct error error;
    struct layout layout;
    char *printed;
    size_t printed_size;
    struct config *config = parse(bytes, size, NULL, &error);
    parse_as_learned_bindings(bytes, size);
    if (!config)
        return 0;
    int slot;
    binding_check_sections(&config->settings, &slot, &error);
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
