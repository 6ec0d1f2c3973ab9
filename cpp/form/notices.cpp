#include "form/notices.hpp"

namespace mixwell {

Value describeNotice(const Notice& notice) {
  Value record = Value::record();
  record.set("code", notice.code);
  record.set("message", notice.message);
  for (const auto& [name, text, number] : notice.facts)
    record.set(name, number ? Value(*number) : Value(text));
  return record;
}

void warn(Value& warnings, const char* code, std::initializer_list<Phrase> message) {
  warnings.add(describeNotice(Notice(code, message)));
}

}  // namespace mixwell
