/* properties.h: Runtime.getProperties. It runs no getter and no trap. */
#pragma once
#include "protocol/dispatch.h"

CdpHandler properties_get;
