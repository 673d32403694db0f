#include "vm/core/objects/date.h"

#include "vm/date/calendar.h"

const CellClass date_class = { .name = "Date" };

Date *date_new(Vm *vm, double time, Object *prototype)
{
    Date *date = OBJECT_NEW(vm, Date, KIND_DATE, prototype);
    date->time = time_clip(time);
    return date;
}
