/* The release that this is. */
#ifndef CORE_BASE_VERSION_H
#define CORE_BASE_VERSION_H

#define CAIRN_RELEASE "0.1.0"

#endif
