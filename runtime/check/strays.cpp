// Works out which variable a stray access was meant for.

#include "check/strays.h"

#include "core/overrun.h"
#include "core/poison.h"

#include <cctype>
#include <link.h>

namespace acc2cuda::check {
namespace {

/// The constants or thread-local variables, of the program or a library, that hold an address.
Range staticDataAt(Address address) {
  Range found = {address, address};
  dl_iterate_phdr(
      [](dl_phdr_info *module, size_t /*size*/, void *argument) {
        Range &result = *static_cast<Range *>(argument);
        for (size_t i = 0; i < module->dlpi_phnum; ++i) {
          const ElfW(Phdr) &segment = module->dlpi_phdr[i];
          const bool isConstant = segment.p_type == PT_GNU_RELRO ||
                                  (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W));
          const Address begin = segment.p_type == PT_TLS ? addressOf(module->dlpi_tls_data)
                                                         : module->dlpi_addr + segment.p_vaddr;
          if ((isConstant || segment.p_type == PT_TLS) && begin != 0 &&
              result.begin - begin < segment.p_memsz) {
            result = {begin, begin + segment.p_memsz};
            return 1;
          }
        }
        return 0;
      },
      &found);
  return found;
}

/// The mapping whose device copy holds the host pointer that lies closest below an address.
const Mirror *holderOf(Mirrors &mirrors, Address address) {
  const Mirror *best = nullptr;
  size_t least = 1024 * MiB;
  for (const Mirror *mirror : mirrors.all())
    for (Address at = roundUp(mirror->device, sizeof(Address));
         at + sizeof(Address) <= mirror->device + mirror->host.size(); at += sizeof(Address))
      if (address - loadPointer(at) < least) {
        best = mirror;
        least = address - loadPointer(at);
      }
  return best;
}

bool isLetter(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '_'; }

/// How a line names a pointer in the variable: "s->data" in `s->data[i]`, "rows[i]" in
/// `rows[i][j]`. Nothing if it does not.
std::string pointerIn(const std::string &line, const std::string &variable) {
  for (size_t at = 0; (at = line.find(variable, at)) != std::string::npos; ++at) {
    size_t end = at + variable.size();
    if ((at != 0 && isLetter(line[at - 1])) || isLetter(line[end]))
      continue;
    size_t lastSubscript = end;
    for (int depth = 0; end < line.size(); ++end) {
      const char c = line[end];
      if (c == '[' && depth++ == 0)
        lastSubscript = end;
      else if (c == ']' && depth > 0)
        --depth;
      else if (depth == 0 && line.compare(end, 2, "->") == 0)
        ++end;
      else if (depth == 0 && c != '.' && !isLetter(c))
        break;
    }
    if (lastSubscript > at + variable.size())
      return line.substr(at, lastSubscript - at);
  }
  return "";
}

} // namespace

void reportOutOfBounds(Areas &areas, const Touch &touch, const Work &work) {
  if (!isNews(Mistake::OutOfBounds, touch.code))
    return;
  const Place place = placeOf(callsAt(touch.code));
  const std::string did = std::string("a kernel ") + touch.verb();
  if (const Areas::Grave *grave = areas.graveAt(touch.bytes.begin)) {
    report(place, did + " " + grave->name + ", which is no longer on the device",
           {"in " + work.describe(), "it was deleted by " + describe(grave->site),
            "keep it present until the region is done, or attach the pointer to it again"});
    return;
  }
  const Area *area = areas.nearest(touch.bytes.begin);
  if (!area) {
    report(place, did + " outside all device memory", {"in " + work.describe()});
    return;
  }
  const Range range = area->range;
  const size_t size = touch.bytes.size();
  const Mirror *mirror = area->mirrorAt(range.begin);
  const auto numberOf = [&](Address address) {
    const Address first = mirror ? mirror->toDevice(mirror->base) : range.begin;
    return static_cast<ptrdiff_t>(address - first) / static_cast<ptrdiff_t>(size);
  };
  report(place, did + " outside " + area->nameAt(range.begin),
         {format("%s, where the device has %td to %td, in ", area->elementAt(touch.bytes).c_str(),
                 numberOf(range.begin), numberOf(range.end) - 1) +
              work.describe(),
          "mend the subscript, or " + (mirror ? "widen the section in " + describe(mirror->site)
                                              : std::string("make it larger"))});
}

void checkHostAddress(Areas &areas, Mirrors &mirrors, const Touch &touch, const Work &work) {
  const bool wasPoisoned = isPoisoned(touch.bytes.begin);
  const Address address = wasPoisoned ? touch.bytes.begin & ~poisonBit : touch.bytes.begin;
  if (backend::kindOf(address) == MemoryKind::Pinned)
    return;
  if (const Range data = staticDataAt(address); data.size() != 0 && !wasPoisoned) {
    areas.lend(data);
    return;
  }
  if (!isNews(Mistake::HostPointer, touch.code))
    return;
  const Place place = placeOf(callsAt(touch.code));
  if (!wasPoisoned && !isAddressable(touch.bytes)) {
    report(place,
           format("a kernel %s at %p, where there is no memory", touch.verb(), pointerTo(address)),
           {"in " + work.describe()});
    return;
  }
  const Mirror *holder = holderOf(mirrors, touch.bytes.begin);
  const Mirror *target = nullptr;
  for (const Mirror *mirror : mirrors.all())
    if (mirror->host.contains(address))
      target = mirror;
  const std::string pointer = holder ? pointerIn(place.text(), holder->variable()) : "";
  std::string remedy = "name the data, with its length, in a data clause such as 'copy(" +
                       (pointer.empty() ? "p" : pointer) + "[0:n])'";
  if (target)
    remedy = holder ? "put '#pragma acc enter data attach(" + (pointer.empty() ? "..." : pointer) +
                          ")' before the region"
                    : "name the pointer in 'present', and not in 'deviceptr'";
  report(place,
         "a kernel followed a host pointer" + (pointer.empty() ? "" : ", '" + pointer + "',") +
             (holder ? " that is held in " + holder->describe() : ""),
         {"in " + work.describe(),
          target ? "it leads to the host's copy of " + target->describe() : "", remedy});
}

} // namespace acc2cuda::check
