/* Saved states, through the reader into the engine. Each is given a last line that skips the
 * checksum, or hardly any would get further than that. */
#include "fuzz/rig.h"

#include "config/state_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    struct text_file file = {0};
    struct error error;
    static struct archive *archive;
    archive = archive ? archive : archive_new();
    FILE *out = open_memstream(&file.bytes, &file.size);
    fwrite(bytes, 1, size, out);
    fputs("\nend edited\n", out);
    fclose(out);
    if (state_file_parse(&file, archive, &error)) {
        engine_handle_command(rig_get()->engine,
                              &(struct command){.id = COMMAND_RESTORE, .payload = archive});
        rig_run(rig_get(), 4);
    }
    archive_empty(archive);
    free(file.bytes);
    return 0;
}
