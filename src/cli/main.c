/* hebbsim: a simulator for Hebbian learning rules. */
#include "cli/commands.h"

int main(int argc, char **argv)
{
    return dispatch(argc, argv, nullptr);
}
