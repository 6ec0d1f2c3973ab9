#pragma once

namespace mixwell {

/// False in the build for embed.js. That has one worker to a fit, and leaves out what the element never
/// asks for: the choice of a model or of noise, split-and-merge moves, runners-up, piles, transforms, known
/// labels, streams, the bootstrap, loading, warnings, all but the plain queries, and the shortcuts for many
/// columns.
#ifdef MIXWELL_ELEMENT_ONLY
inline constexpr bool wholeLibrary = false;
#else
inline constexpr bool wholeLibrary = true;
#endif

}  // namespace mixwell
