#include "protocol/properties.h"

#include "protocol/debugger.h"
#include "protocol/description.h"
#include "protocol/members.h"
#include "protocol/remote_object.h"
#include "protocol/synthetic.h"

typedef struct PropertyList {
    CdpSession *session;
    Buffer *out;
    RemoteOptions options;
    bool accessors_only, skips_indices;
    Object *object;
    Object *holder; /* the object itself, or the prototype being listed */
    Slots attributes;
    /* Of the part under way: indices, or other members. */
    uint32_t count;
    size_t start;
    bool is_truncated;
} PropertyList;

static void begin_part(PropertyList *listing)
{
    listing->count = 0;
    listing->start = listing->out->size;
}

/* Counts one more member, if the limits allow it. */
static bool has_room(PropertyList *listing)
{
    bool fits = listing->count++ < LISTED_MEMBERS_MAX &&
                listing->out->size - listing->start < LISTING_BYTES_MAX &&
                !listing->out->has_overflowed;
    listing->is_truncated |= !fits;
    return fits;
}

/* For a value that is shown without a preview. */
static RemoteOptions plain_options(const PropertyList *listing)
{
    return (RemoteOptions){ .group = listing->options.group, .text_limit = LISTED_TEXT_MAX };
}

static void write_contents(const PropertyList *listing, const Descriptor *descriptor)
{
    RemoteOptions plain = plain_options(listing);
    if (descriptor_is_accessor(descriptor)) {
        remote_write(listing->session, listing->out, "get", descriptor->getter, plain);
        remote_write(listing->session, listing->out, "set", descriptor->setter, plain);
    } else if (descriptor->value != VALUE_HOLE) {
        remote_write(listing->session, listing->out, "value", descriptor->value, listing->options);
    }
}

/* What an inherited builtin getter would give, where that is known; else the hole. */
static Value attribute_value(const PropertyList *listing, Key key, const Descriptor *descriptor)
{
    if (!value_is_kind(descriptor->getter, KIND_NATIVE_FUNCTION))
        return VALUE_HOLE;
    for (uint32_t i = 0; i < listing->attributes.count; i++)
        if (key_from_text(listing->session->vm, listing->attributes.items[i].name) == key)
            return listing->attributes.items[i].value;
    return VALUE_HOLE;
}

static void write_descriptor(const PropertyList *listing, Key key, const Descriptor *descriptor,
                             bool is_own)
{
    Buffer *out = listing->out;
    json_begin_object(out, NULL);
    description_write_key(listing->session->vm, out, key, LISTED_TEXT_MAX);
    write_contents(listing, descriptor);
    if (!descriptor_is_accessor(descriptor))
        json_bool(out, "writable", descriptor->attributes & PROPERTY_WRITABLE);
    json_bool(out, "configurable", descriptor->attributes & PROPERTY_CONFIGURABLE);
    json_bool(out, "enumerable", descriptor->attributes & PROPERTY_ENUMERABLE);
    json_bool(out, "isOwn", is_own);
    if (value_is_symbol(key))
        remote_write(listing->session, out, "symbol", key, listing->options);
    json_end_object(out);
}

static bool write_property(void *data, Key key, const Descriptor *descriptor)
{
    PropertyList *listing = data;
    bool is_own = listing->holder == listing->object;
    if ((listing->accessors_only && !descriptor_is_accessor(descriptor)) ||
        (!is_own && members_is_shadowed(listing->session->vm, listing->object, listing->holder, key)))
        return true;
    NEED_OR(has_room(listing), false);
    Value attribute = is_own ? VALUE_HOLE : attribute_value(listing, key, descriptor);
    Descriptor known = data_descriptor(attribute, descriptor->attributes);
    if (!attribute && members_call_pure_getter(listing->session->vm, listing->object, descriptor, &known))
        attribute = known.value;
    write_descriptor(listing, key, attribute ? &known : descriptor, is_own || attribute);
    return true;
}

static void write_properties(PropertyList *listing, bool own_only)
{
    Vm *vm = listing->session->vm;
    json_begin_array(listing->out, "result");
    for (listing->holder = listing->object;
         listing->holder && listing->holder->cell.kind != KIND_PROXY;
         listing->holder = own_only ? NULL : object_prototype(vm, listing->holder)) {
        if (listing->accessors_only) {
            members_visit_for_accessors(vm, listing->holder, !listing->skips_indices,
                                        write_property, listing);
            continue;
        }
        if (!listing->skips_indices && !listing->is_truncated)
            members_visit_indexed(vm, listing->holder, write_property, listing);
        if (listing->holder == listing->object)
            begin_part(listing);
        members_visit_named(vm, listing->holder, write_property, listing);
    }
    json_end_array(listing->out);
}

static bool write_private(void *data, Key key, const Descriptor *descriptor)
{
    PropertyList *listing = data;
    if (listing->accessors_only && !descriptor_is_accessor(descriptor))
        return true;
    NEED_OR(has_room(listing), false);
    json_begin_object(listing->out, NULL);
    description_write_key(listing->session->vm, listing->out, key, LISTED_TEXT_MAX);
    write_contents(listing, descriptor);
    json_end_object(listing->out);
    return true;
}

/* Ends an array that began when the output had `size` bytes, or takes it back if it is empty. */
static void end_optional_array(Buffer *out, size_t size)
{
    if (out->bytes[out->size - 1] == '[')
        out->size = size;
    else
        json_end_array(out);
}

static void write_private_members(PropertyList *listing)
{
    size_t size = listing->out->size;
    begin_part(listing);
    json_begin_array(listing->out, "privateProperties");
    private_fields_visit(listing->session->vm, listing->object, write_private, listing);
    private_methods_visit(listing->session->vm, listing->object, write_private, listing);
    end_optional_array(listing->out, size);
}

static void write_internal_slots(const PropertyList *listing, const Slots *slots)
{
    Buffer *out = listing->out;
    size_t size = out->size;
    json_begin_array(out, "internalProperties");
    for (uint32_t i = 0; i < slots->count; i++) {
        json_begin_object(out, NULL);
        json_text(out, "name", slots->items[i].name);
        remote_write(listing->session, out, "value", slots->items[i].value, plain_options(listing));
        json_end_object(out);
    }
    if (listing->is_truncated)
        JSON_LITERAL(out, NULL,
                     "{\"name\":\"[[Truncated]]\",\"value\":{\"type\":\"string\","
                     "\"value\":\"Too large to list whole\"}}");
    end_optional_array(out, size);
}

/* The hole is written without a value, which clients show as unavailable. */
static void write_variable(void *data, String *name, Value value, bool is_writable)
{
    PropertyList *listing = data;
    unsigned attributes = PROPERTY_ENUMERABLE | PROPERTY_CONFIGURABLE;
    Descriptor descriptor =
        data_descriptor(value, attributes | (is_writable ? PROPERTY_WRITABLE : 0));
    if (!listing->accessors_only && has_room(listing))
        write_descriptor(listing, VALUE(name), &descriptor, true);
}

static bool list_scope(CdpRequest *request, const char *object_id, PropertyList *listing)
{
    json_begin_array(listing->out, "result");
    NEED_OR(debugger_visit_scope(request, object_id, write_variable, listing), false);
    json_end_array(listing->out);
    write_internal_slots(listing, &(Slots){ 0 });
    return true;
}

bool properties_get(CdpRequest *request)
{
    const cJSON *params = request->params;
    const char *object_id = json_get_text(params, "objectId");
    PropertyList listing = {
        .session = request->session,
        .out = request->result,
        .options = { .group = remote_group_of(request->session, object_id),
                     .text_limit = LISTED_TEXT_MAX,
                     .preview = json_get_bool(params, "generatePreview") },
        .accessors_only = json_get_bool(params, "accessorPropertiesOnly"),
        .skips_indices = json_get_bool(params, "nonIndexedPropertiesOnly"),
    };
    if (*object_id == VARIABLE_SCOPE_ID)
        return list_scope(request, object_id, &listing);
    Value value;
    NEED_OR(remote_find(request, object_id, &value), false);
    if (!value_is_object(value))
        return cdp_fail(request, "Value with given id is not an object");

    const struct DebugHooks *hooks = remote_hide_from_debugger(request->vm);
    listing.object = AS(Object, value);
    listing.attributes = members_attributes(request->vm, listing.object);
    write_properties(&listing, json_get_bool(params, "ownProperties"));
    listing.is_truncated |= synthetic_is_truncated(request->inspector, value);
    write_private_members(&listing);
    Slots slots = listing.accessors_only
                      ? (Slots){ 0 }
                      : members_internal(request->inspector, listing.object, false);
    write_internal_slots(&listing, &slots);
    request->vm->debug_hooks = hooks;
    return true;
}
