// A C++ class that scripts construct and the collector destroys. It needs the engine alone.
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vitro.h>

namespace
{

struct Tally {
    std::map<std::string, int> counts;

    ~Tally()
    {
        std::cout << "a tally of " << counts.size() << " words is destroyed\n";
    }
};

VitroValue construct(VitroVm *vm, const VitroCall *call);

// A C++ exception must not leave a native function: the engine's frames cannot be unwound.
VitroValue add(VitroVm *vm, const VitroCall *call)
try {
    const char *word = vitro_to_text(vm, vitro_arg(call, 0), nullptr);
    return word ? vitro_number(vm, ++static_cast<Tally *>(call->self)->counts[word])
                : VITRO_EXCEPTION;
} catch (const std::exception &error) {
    return vitro_throw_error(vm, VITRO_ERROR, "%s", error.what());
}

VitroValue size(VitroVm *vm, const VitroCall *call)
{
    return vitro_number(vm, static_cast<double>(static_cast<Tally *>(call->self)->counts.size()));
}

const VitroMethod methods[] = {
    { "add", add, 1, 0, 0 },
    { "size", size, 0, VITRO_GETTER | VITRO_PURE, 0 },
    {},
};

const VitroClass tally_class = { "Tally", construct, methods,
                                 [](void *tally) { delete static_cast<Tally *>(tally); } };

VitroValue construct(VitroVm *vm, const VitroCall *call)
{
    return vitro_wrap(vm, &tally_class, call->new_target, new Tally);
}

} // namespace

int main()
{
    std::unique_ptr<VitroVm, decltype(&vitro_free)> owner(vitro_new(nullptr), vitro_free);
    VitroVm *vm = owner.get();
    vitro_set(vm, vitro_global(vm), "Tally", vitro_class(vm, &tally_class, nullptr));
    VitroValue result = vitro_eval(vm, R"(
        const tally = new Tally();
        const counts = 'to be or not to be'.split(' ').map((word) => tally.add(word));
        ({ counts, size: tally.size });
    )",
                                   "tally.js");
    const char *text = vitro_describe(vm, result, nullptr);
    std::cout << (text ? text : vitro_report(vm, vitro_catch(vm))) << '\n';
    return text ? 0 : 1;
}
