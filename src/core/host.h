/* The services that every rule is given. */
#ifndef CORE_HOST_H
#define CORE_HOST_H

#include <hebbsim/rule.h>

extern const hebb_host host_services;

#endif
