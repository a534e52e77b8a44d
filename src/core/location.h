/* Where the files that come with hebbsim are. */
#ifndef CORE_LOCATION_H
#define CORE_LOCATION_H

/* `in_build` if the running program lies in the build tree, else `installed`. */
const char *built_in_folder(const char *in_build, const char *installed);

#endif
