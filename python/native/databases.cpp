#include "python/native/databases.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <atomic>

#include "options/makedb_options.hpp"
#include "options/search_options.hpp"
#include "report/numbers.hpp"

namespace strandline::python {
namespace {

// The process in which CUDA has started, or is starting; otherwise 0.
std::atomic<pid_t> cuda_process = 0;

// CUDA's state does not survive a fork, and a call to it may then hang.
void claim_cuda() {
    const pid_t before = cuda_process;
    if (before != 0 && before != getpid())
        throw Error(Fault::gpu,
                    "this process was forked after CUDA had started, so it cannot use a GPU; use threads or "
                    "multiprocessing's \"spawn\" method, or open the database with device=\"cpu\"");
    cuda_process = getpid();
    if (find_gpus().gpus.empty()) cuda_process = 0;
}

// Whether the note on using the CPU only says that the machine has no GPU or driver, or the build no CUDA.
bool tells_of_absence(std::string_view note) {
    return note.find(": no NVIDIA ") != note.npos || note.find("has no GPU support") != note.npos;
}

// Delivers sequences about a megabyte at a time.
class SequenceDelivery {
public:
    SequenceDelivery(Mailbox& mailbox, const Database& database) : mailbox_(mailbox), database_(database) {}

    void add(const SubjectPart& part) {
        constexpr std::size_t kBytesOfParcel = 1 << 20;
        std::optional<PartText> text = text_of(database_, part);
        if (!text) return;
        bytes_ += sizeof *text + text->title.size() + text->letters.size();
        waiting_.push_back(std::move(*text));
        if (bytes_ >= kBytesOfParcel) flush();
    }

    void flush() {
        mailbox_.deliver(std::exchange(waiting_, {}));
        bytes_ = 0;
    }

private:
    Mailbox& mailbox_;
    const Database& database_;
    std::vector<PartText> waiting_;
    std::size_t bytes_ = 0;
};

}  // namespace

// A forked child must leave the searcher alone, since it would wait for threads that it does not have.
std::shared_ptr<Searcher> searcher_of(std::shared_ptr<const Database> database, const Hardware& hardware) {
    return {new Searcher(std::move(database), hardware), [process = getpid()](Searcher* searcher) {
                if (getpid() == process) delete searcher;
            }};
}

void build_database(Mailbox& mailbox, const Call& call, bool is_given) {
    const Arguments& arguments = call.arguments;
    std::optional<SequenceInput> sequences;
    if (is_given)
        sequences = read_given(
            mailbox, {.path = arguments.operands().front(), .alphabet = alphabet_of(arguments, "type")});
    pack_as_told(arguments, mailbox.observer(), std::move(sequences));
}

void open_database(Mailbox& mailbox, const Call& call, bool is_given) {
    const SearchJob job = call.job();
    const Observer observer = mailbox.observer();
    if (job.hardware.device != DeviceChoice::cpu) claim_cuda();
    const std::shared_ptr<const Database> database =
        is_given ? pack(never_empty(read_given(
                            mailbox, {.path = job.databases.front(), .alphabet = job.database_type})),
                        job.hardware, observer)
                 : call.steps().open_subjects(job, observer);
    const std::shared_ptr<Searcher> searcher = searcher_of(database, job.hardware);
    const auto say_why_on_cpu = [&](const std::string& note) {
        mailbox.sink_for(tells_of_absence(note) ? Message::Kind::note : Message::Kind::advice)(note);
    };
    // A search of nothing waits for the GPUs, so that their faults show now.
    Search trial(*searcher, {std::nullopt, no_sequences}, {},
                 {.warn = observer.warn, .note = say_why_on_cpu});
    const ScannerReport& device = trial.device();
    mailbox.deliver(
        std::make_shared<OpenDatabase>(OpenDatabase{database, searcher, device.device, device.is_gpu,
                                                    trial.subjects().totals(), database->fingerprint()}));
}

void get_sequences(Mailbox& mailbox, const Database& database, const std::vector<std::string>& words,
                   const std::vector<std::string>& listed) {
    const auto [parts, failures, looked_up] = look_up(database, words, listed);
    if (failures.size() == 1) throw Error(Fault::input, failures.front());
    if (!failures.empty())
        throw Error(Fault::input, fmt::format("{}; in all, {} of {} gave no sequence", failures.front(),
                                              with_commas(failures.size()), counted(looked_up, "ID")));
    SequenceDelivery delivery(mailbox, database);
    for (const SubjectPart& part : parts) delivery.add(part);
    delivery.flush();
}

void get_all_sequences(Mailbox& mailbox, const Database& database) {
    SequenceDelivery delivery(mailbox, database);
    const SubjectSet subjects(database);
    for (std::uint64_t position = 0; const auto subject = subjects.next_in_input(position);)
        delivery.add({*subject});
    delivery.flush();
}

}  // namespace strandline::python
