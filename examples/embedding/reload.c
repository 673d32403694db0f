/* A class hierarchy in C, and a script on top of it that is replaced while the program runs.
 *
 *     example-reload [FILE.mjs]
 *
 * FILE is loaded again for each line of the standard input. It exports update(entity), and may
 * import others. With no FILE, three built-in versions are loaded in turn. */
#include <stdio.h>
#include <stdlib.h>
#include <vitro.h>

typedef struct Entity {
    double x;
} Entity;

/* It starts with its base, so Entity's methods can use its pointer. */
typedef struct Player {
    Entity entity;
    double health;
} Player;

static VitroValue entity_x(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, ((Entity *)call->self)->x);
}

static VitroValue entity_move(VitroVm *vm, const VitroCall *call)
{
    double distance = vitro_to_number(vm, vitro_arg(call, 0));
    if (!vitro_failed(vm))
        ((Entity *)call->self)->x += distance;
    return VITRO_UNDEFINED;
}

static VitroValue player_health(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, ((Player *)call->self)->health);
}

static const VitroMethod entity_methods[] = {
    { "x", entity_x, 0, VITRO_GETTER | VITRO_PURE, 0 },
    { "move", entity_move, 1, 0, 0 },
    { 0 },
};

static const VitroMethod player_methods[] = {
    { "health", player_health, 0, VITRO_GETTER | VITRO_PURE, 0 },
    { 0 },
};

/* The program owns the entities, so these have no finalizer and scripts cannot construct them. */
static const VitroClass entity_class = { .name = "Entity", .methods = entity_methods };
static const VitroClass player_class = { .name = "Player", .methods = player_methods };

static const char *const versions[] = {
    "export const update = (e) => (e.move(Entity.WALK), `walks to ${e.x}`)",
    "export const update = (e) => oops(",
    "export const update = (e) => (e.move(Entity.RUN), `runs to ${e.x} with health ${e.health}`)",
};

typedef struct Game {
    const char *source;  /* of the built-in version to load, or NULL to read files */
    VitroRoot *loaded;   /* an array of the URLs that the loader has been asked for */
    VitroRoot *behavior; /* the namespace of the last version that worked */
} Game;

static VitroValue read_source(VitroVm *vm, const char *path)
{
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    size_t size = file ? fread(text, 1, sizeof text, file) : sizeof text;
    if (file)
        fclose(file);
    return size < sizeof text ? vitro_source(vm, text, size, path)
                              : vitro_throw_error(vm, VITRO_ERROR, "Cannot read all of %s", path);
}

static VitroValue load(VitroVm *vm, const char *url, bool is_json, void *data)
{
    (void)is_json;
    Game *game = data;
    vitro_append(vm, vitro_held(game->loaded), vitro_string(vm, url));
    return game->source ? vitro_string(vm, game->source) : read_source(vm, url);
}

/* A module holds what it imports, so all are unloaded. Nothing else refers to an old version, and
 * it is collected with its code. A version that fails leaves the last one running. */
static void reload(VitroVm *vm, Game *game, const char *url)
{
    VitroValue urls = vitro_held(game->loaded), result;
    for (size_t i = 0; i < vitro_length(vm, urls); i++)
        vitro_unload_module(vm, vitro_to_text(vm, vitro_get_index(vm, urls, i), NULL));
    vitro_set(vm, urls, "length", vitro_number(vm, 0));

    VitroValue promise = vitro_import(vm, url, NULL);
    if (vitro_run_jobs(vm, NULL) && vitro_promise_state(promise, &result) == VITRO_FULFILLED) {
        vitro_release(game->behavior);
        game->behavior = vitro_hold(vm, result);
    } else {
        fprintf(stderr, "%s\n", vitro_report(vm, vitro_catch(vm)));
    }
}

static void update(VitroVm *vm, const Game *game, VitroValue entity)
{
    if (!game->behavior)
        return;
    VitroValue news = vitro_call_method(vm, vitro_held(game->behavior), "update", 1, &entity);
    const char *text = vitro_to_text(vm, news, NULL);
    puts(text ? text : vitro_to_text(vm, vitro_catch(vm), NULL));
}

int main(int argc, char **argv)
{
    static const VitroConstant speeds[] = { { "WALK", 1 }, { "RUN", 10 }, { 0 } };
    VitroVm *vm = vitro_new(NULL);
    Game game = { .loaded = vitro_hold(vm, vitro_array(vm, 0, NULL)) };
    vitro_set_loader(vm, &(VitroLoader){ .load = load, .data = &game });
    VitroValue entity = vitro_class(vm, &entity_class, NULL);
    vitro_define_constants(vm, entity, speeds);
    vitro_set(vm, vitro_global(vm), "Entity", entity);
    VitroValue player =
        vitro_class_with(vm, &player_class, &(VitroClassOptions){ .parent = entity }, NULL);

    Player ada = { .health = 100 };
    VitroValue instance = vitro_wrap(vm, &player_class, player, &ada);
    char line[80];
    for (size_t i = 0; argc > 1 ? fgets(line, sizeof line, stdin) != NULL
                                : i < sizeof versions / sizeof *versions;
         i++) {
        game.source = argc > 1 ? NULL : versions[i];
        reload(vm, &game, argc > 1 ? argv[1] : "behavior.mjs");
        update(vm, &game, instance);
    }

    /* When an entity dies, a script that still has it gets an error, not its freed memory. */
    vitro_take(vm, &entity_class, instance);
    update(vm, &game, instance);
    vitro_free(vm);
    return EXIT_SUCCESS;
}
