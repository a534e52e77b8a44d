/* The services that every rule is given. */
#include "core/host.h"

#include "core/binary_product.h"
#include "core/matrix.h"
#include "core/team.h"

const hebb_host host_services = {
    .multiply = multiply,
    .for_each = team_for,
    .pack = pack_samples,
    .add_packed = add_packed,
    .multiply_lower = multiply_lower,
};
