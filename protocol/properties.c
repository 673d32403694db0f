#include "protocol/properties.h"

#include "protocol/debugger.h"
#include "protocol/description.h"
#include "protocol/members.h"
#include "protocol/remote_object.h"

typedef struct PropertyList {
    CdpSession *session;
    Buffer *out;
    RemoteOptions options;
    bool accessors_only, skips_indices;
    Object *object;
    Object *holder; /* the object itself, or the prototype being listed */
    Slots attributes;
} PropertyList;

static void write_contents(const PropertyList *listing, const Descriptor *descriptor)
{
    RemoteOptions plain = { .group = listing->options.group };
    if (descriptor_is_accessor(descriptor)) {
        remote_write(listing->session, listing->out, "get", descriptor->getter, plain);
        remote_write(listing->session, listing->out, "set", descriptor->setter, plain);
    } else if (descriptor->value != VALUE_HOLE) {
        remote_write(listing->session, listing->out, "value", descriptor->value, listing->options);
    }
}

static bool is_shadowed(const PropertyList *listing, Key key)
{
    Vm *vm = listing->session->vm;
    if (key == KEY(vm, stack) && listing->object->cell.kind == KIND_ERROR)
        return true;
    Descriptor unused;
    for (Object *below = listing->object; below != listing->holder;
         below = object_prototype(vm, below)) {
        int found = object_get_own(vm, below, key, &unused);
        if (found < 0)
            remote_recover(vm);
        if (found)
            return true;
    }
    return false;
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
    description_write_key(listing->session->vm, out, key);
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
    const PropertyList *listing = data;
    bool is_own = listing->holder == listing->object;
    if ((listing->accessors_only && !descriptor_is_accessor(descriptor)) ||
        (!is_own && is_shadowed(listing, key)))
        return true;
    Value attribute = is_own ? VALUE_HOLE : attribute_value(listing, key, descriptor);
    Descriptor known = data_descriptor(attribute, descriptor->attributes);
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
        if (!listing->skips_indices)
            members_visit_indexed(vm, listing->holder, write_property, listing);
        members_visit_named(vm, listing->holder, write_property, listing);
    }
    json_end_array(listing->out);
}

static bool write_private(void *data, Key key, const Descriptor *descriptor)
{
    const PropertyList *listing = data;
    if (listing->accessors_only && !descriptor_is_accessor(descriptor))
        return true;
    json_begin_object(listing->out, NULL);
    description_write_key(listing->session->vm, listing->out, key);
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

static void write_hidden_members(PropertyList *listing)
{
    Buffer *out = listing->out;
    size_t size = out->size;
    json_begin_array(out, "privateProperties");
    members_visit_private(listing->session->vm, listing->object, write_private, listing);
    members_visit_private_methods(listing->session->vm, listing->object, write_private, listing);
    end_optional_array(out, size);
    if (listing->accessors_only)
        return;
    Slots slots = members_internal(listing->session->inspector, listing->object, false);
    size = out->size;
    json_begin_array(out, "internalProperties");
    for (uint32_t i = 0; i < slots.count; i++) {
        json_begin_object(out, NULL);
        json_text(out, "name", slots.items[i].name);
        remote_write(listing->session, out, "value", slots.items[i].value,
                     (RemoteOptions){ .group = listing->options.group });
        json_end_object(out);
    }
    end_optional_array(out, size);
}

bool properties_get(CdpRequest *request)
{
    const cJSON *params = request->params;
    const char *object_id = json_get_text(params, "objectId");
    if (*object_id == VARIABLE_SCOPE_ID)
        return debugger_get_properties(request, object_id);
    Value value;
    NEED_OR(remote_find(request, object_id, &value), false);
    if (!value_is_object(value))
        return cdp_fail(request, "Value with given id is not an object");
    const struct DebugHooks *hooks = remote_hide_from_debugger(request->vm);
    PropertyList listing = {
        .session = request->session,
        .out = request->result,
        .options = { .group = remote_group_of(request->session, object_id),
                     .preview = json_get_bool(params, "generatePreview") },
        .accessors_only = json_get_bool(params, "accessorPropertiesOnly"),
        .skips_indices = json_get_bool(params, "nonIndexedPropertiesOnly"),
        .object = AS(Object, value),
        .attributes = members_attributes(request->vm, AS(Object, value)),
    };
    write_properties(&listing, json_get_bool(params, "ownProperties"));
    write_hidden_members(&listing);
    request->vm->debug_hooks = hooks;
    return true;
}
