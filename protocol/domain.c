#include "protocol/domain.h"

const CdpDomain *const cdp_domains[CDP_DOMAIN_COUNT] = {
#define X(NAME, name) &cdp_##name##_domain,
    CDP_DOMAINS(X)
#undef X
};

static const char *const type_names[] = {
    [CDP_BOOLEAN] = "boolean", [CDP_INTEGER] = "integer", [CDP_NUMBER] = "number",
    [CDP_STRING] = "string",   [CDP_OBJECT] = "object",   [CDP_ANY] = "any",
};

const CdpMethod *cdp_find_method(const char *name, CdpDomainId *domain)
{
    for (*domain = 0; *domain < CDP_DOMAIN_COUNT; ++*domain) {
        const CdpDomain *candidate = cdp_domains[*domain];
        size_t length = strlen(candidate->name);
        if (strncmp(name, candidate->name, length) || name[length] != '.')
            continue;
        for (const CdpMethod *method = candidate->methods; method->name; method++)
            if (!strcmp(method->name, name + length + 1))
                return method;
    }
    return NULL;
}

/* The names that lead to a value, innermost first. */
typedef struct Path {
    const struct Path *outer;
    const char *name;
} Path;

static void append_path(Buffer *out, const Path *path)
{
    if (path->outer) {
        append_path(out, path->outer);
        buffer_append_byte(out, '.');
    }
    buffer_printf(out, "%.100s", path->name);
}

static bool refuse(Buffer *problem, const Path *path, const char *reason, const char *detail)
{
    append_path(problem, path);
    buffer_printf(problem, ": %s%s", reason, detail);
    return false;
}

/* Steps over the choice at `*choices` and returns its length. */
static size_t next_choice(const char **choices)
{
    size_t length = strcspn(*choices, "|");
    *choices += length + ((*choices)[length] == '|');
    return length;
}

static bool is_choice(const char *choices, const char *text)
{
    for (const char *choice; *(choice = choices);) {
        size_t length = next_choice(&choices);
        if (!strncmp(choice, text, length) && !text[length])
            return true;
    }
    return false;
}

static bool has_type(const cJSON *value, CdpType type)
{
    switch (type) {
    case CDP_BOOLEAN:
        return cJSON_IsBool(value);
    case CDP_INTEGER:
        return json_is_int(value);
    case CDP_NUMBER:
        return cJSON_IsNumber(value);
    case CDP_STRING:
        return cJSON_IsString(value);
    case CDP_OBJECT:
        return cJSON_IsObject(value);
    default:
        return true;
    }
}

static bool check_members(const CdpParam *params, const cJSON *object, const Path *outer,
                          Buffer *problem);

static bool check_single(const CdpParam *param, const cJSON *value, const Path *path,
                         Buffer *problem)
{
    if (!has_type(value, param->type))
        return refuse(problem, path, param->is_array ? "expected an array of " : "expected ",
                      type_names[param->type]);
    if (param->choices && !is_choice(param->choices, value->valuestring))
        return refuse(problem, path, "expected one of ", param->choices);
    return !param->members || check_members(param->members, value, path, problem);
}

static bool check_value(const CdpParam *param, const cJSON *value, const Path *path,
                        Buffer *problem)
{
    if (!param->is_array)
        return check_single(param, value, path, problem);
    if (!cJSON_IsArray(value))
        return refuse(problem, path, "expected an array of ", type_names[param->type]);
    for (const cJSON *element = value->child; element; element = element->next)
        if (!check_single(param, element, path, problem))
            return false;
    return true;
}

static const CdpParam *find_param(const CdpParam *params, const char *name)
{
    for (const CdpParam *param = params; param && param->name; param++)
        if (!strcmp(param->name, name))
            return param;
    return NULL;
}

static bool check_members(const CdpParam *params, const cJSON *object, const Path *outer,
                          Buffer *problem)
{
    for (const cJSON *value = object ? object->child : NULL; value; value = value->next) {
        const CdpParam *param = find_param(params, value->string);
        Path path = { outer, value->string };
        if (!param || (cJSON_IsNull(value) && param->is_optional))
            continue;
        if (param->is_refused)
            return refuse(problem, &path, "not supported", "");
        if (!check_value(param, value, &path, problem))
            return false;
    }
    for (const CdpParam *param = params; param && param->name; param++)
        if (!param->is_optional && !json_get(object, param->name))
            return refuse(problem, &(Path){ outer, param->name }, "missing ",
                          param->is_array ? "array" : type_names[param->type]);
    return true;
}

bool cdp_check_params(const CdpMethod *method, const cJSON *params, Buffer *problem)
{
    if (cJSON_IsNull(params))
        params = NULL;
    if (params && !cJSON_IsObject(params))
        return refuse(problem, &(Path){ NULL, "params" }, "expected ", "object");
    return check_members(method->params, params, NULL, problem);
}

static void write_params(Buffer *out, const char *key, const CdpParam *params);

static void write_type(Buffer *out, const CdpParam *param)
{
    json_text(out, "type", type_names[param->type]);
    if (param->choices) {
        json_begin_array(out, "enum");
        for (const char *rest = param->choices, *choice; *(choice = rest);)
            json_utf8(out, NULL, choice, next_choice(&rest));
        json_end_array(out);
    }
    write_params(out, "properties", param->members);
}

static void write_params(Buffer *out, const char *key, const CdpParam *params)
{
    if (!params)
        return;
    json_begin_array(out, key);
    for (const CdpParam *param = params; param->name; param++) {
        if (param->is_refused)
            continue;
        json_begin_object(out, NULL);
        json_text(out, "name", param->name);
        if (param->is_optional)
            json_bool(out, "optional", true);
        if (param->is_array) {
            json_text(out, "type", "array");
            json_begin_object(out, "items");
        }
        write_type(out, param);
        if (param->is_array)
            json_end_object(out);
        json_end_object(out);
    }
    json_end_array(out);
}

static void write_entry(Buffer *out, const char *name, const CdpParam *params)
{
    json_begin_object(out, NULL);
    json_text(out, "name", name);
    write_params(out, "parameters", params);
    json_end_object(out);
}

static void write_domain(Buffer *out, const CdpDomain *domain)
{
    json_begin_object(out, NULL);
    json_text(out, "domain", domain->name);
    json_begin_array(out, "commands");
    for (const CdpMethod *method = domain->methods; method->name; method++)
        write_entry(out, method->name, method->params);
    json_end_array(out);
    json_begin_array(out, "events");
    for (const char *const *event = domain->events; event && *event; event++)
        write_entry(out, *event, NULL);
    json_end_array(out);
    json_end_object(out);
}

void cdp_write_schema(Buffer *out)
{
    json_begin_object(out, NULL);
    JSON_LITERAL(out, "version", "{\"major\":\"1\",\"minor\":\"3\"}");
    json_begin_array(out, "domains");
    for (int id = 0; id < CDP_DOMAIN_COUNT; id++)
        write_domain(out, cdp_domains[id]);
    json_end_array(out);
    json_end_object(out);
}
