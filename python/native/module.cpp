// strandline._native. This is the one file that is compiled with pybind11.
#include <cxxabi.h>
#include <pybind11/stl.h>
#include <unistd.h>

#include "job/typed_sequence.hpp"
#include "python/native/values.hpp"

namespace strandline::python {
namespace {

using namespace py::literals;
using Words = std::vector<std::string>;

// Python ends a daemon thread that asks for the GIL during its exit, by unwinding the stack. That would abort
// the process in the destructor of py::gil_scoped_release, so such a thread sleeps here instead.
void without_gil(const std::function<void()>& work) {
    PyThreadState* const state = PyEval_SaveThread();
    std::exception_ptr failure;
    try {
        work();
    } catch (...) {
        failure = std::current_exception();
    }
    try {
        PyEval_RestoreThread(state);
    } catch (const abi::__forced_unwind&) {
        while (true) pause();
    }
    if (failure) std::rethrow_exception(failure);
}

void raise_as(const py::object& type, std::string_view message) {
    PyErr_SetObject(type.ptr(), py::str(printable(message)).ptr());
}

void translate(std::exception_ptr failure) {
    const auto errors = [] { return py::module_::import("strandline._errors"); };
    try {
        std::rethrow_exception(std::move(failure));
    } catch (const Error& error) {
        raise_as(errors().attr("BY_EXIT_STATUS")[py::int_(static_cast<int>(error.fault()))],
                 with_keywords(error.what()));
    } catch (const Cancelled& error) {
        raise_as(errors().attr("Error"), error.what());
    }
}

void bind_task(py::module_& module) {
    py::class_<Task>(module, "Task")
        .def(
            "wait",
            [](Task& task, double seconds) {
                without_gil([&] { task.wait(std::chrono::duration<double>(seconds)); });
            },
            "seconds"_a)
        .def("take_messages", [](Task& task) { return list_of(task.take_messages(), message_fields); })
        .def("take",
             [](Task& task) {
                 const std::optional<Parcel> parcel = task.take();
                 return parcel ? std::visit(ParcelToPython(), *parcel) : py::none();
             })
        .def("wants_input", &Task::wants_input)
        .def("has_ended", &Task::has_ended)
        .def(
            "give",
            [](Task& task, const py::object& input) {
                if (input.is_none()) return task.give(std::nullopt);
                if (py::isinstance<Page>(input)) return task.give(input.cast<std::shared_ptr<Page>>());
                task.give(input.cast<std::string>());
            },
            "input"_a)
        .def("cancel", [](Task& task) { without_gil([&] { task.cancel(); }); });
}

void bind_call(py::module_& module) {
    py::class_<Call>(module, "Call")
        .def(py::init<const std::string&, const Words&>(), "command"_a, "words"_a);
    module.def(
        "options",
        [](const std::string& command) {
            py::list options;
            for (const OptionGroup& group : table_of(command).groups)
                for (const Option& option : group.options)
                    options.append(py::make_tuple(option.name, option.value, option.may_repeat, group.title,
                                                  with_keywords(option.help)));
            return options;
        },
        "command"_a);
    module.def(
        "format_traits",
        [](const std::string& outfmt) {
            const FormatKind kind = parse_output_format(outfmt).kind;
            return py::make_tuple(has_columns(kind), is_multiple_alignment(kind), kind == FormatKind::bam);
        },
        "outfmt"_a);
    module.def("spells_sequence", spells_sequence, "text"_a);
    module.def(
        "is_database",
        [](const std::string& name) { return locate(name).kind != Source::Kind::sequence_file; }, "name"_a);
    module.def(
        "fasta_record",
        [](std::string title, std::string letters, std::uint64_t number) {
            std::string fasta;
            append_record(fasta, {std::move(title), std::move(letters)}, number);
            return py::bytes(fasta);
        },
        "title"_a, "letters"_a, "number"_a);
}

void bind_page(py::module_& module) {
    py::class_<Page, std::shared_ptr<Page>>(module, "Page")
        .def_readonly("size", &Page::bytes)
        .def("results",
             [](const Page& page) {
                 return list_of(page.results, [&](const QueryResult& result) {
                     return result_fields(result, page.query_alphabet);
                 });
             })
        .def(
            "hits",
            [](const Page& page, std::size_t result) {
                return list_of(page.results.at(result).hits, hit_fields);
            },
            "result"_a)
        .def("encode", [](const Page& page) {
            std::string bytes;
            without_gil([&] { bytes = encode_page(page); });
            return py::bytes(bytes);
        });
    module.def(
        "decode_page",
        [](std::string bytes) {
            std::shared_ptr<Page> page;
            without_gil([&] { page = decode_page(std::move(bytes)); });
            return page;
        },
        "encoded"_a);
}

void bind_run(py::module_& module) {
    const auto task_for = [](void (*work)(Mailbox&, const Search&, const Call&)) {
        return [work](const std::shared_ptr<Run>& run, const Call& call) {
            return std::make_unique<Task>([=](Mailbox& mailbox) { work(mailbox, run->search, call); });
        };
    };
    py::class_<Run, std::shared_ptr<Run>>(module, "Run")
        .def("write", task_for(write_pages), "call"_a)
        .def("tabulate", task_for(tabulate_pages), "call"_a);
}

void bind_database(py::module_& module) {
    const auto task_for = [](void (*work)(Mailbox&, const Call&, bool)) {
        return [work](const Call& call, bool is_given) {
            return std::make_unique<Task>([=](Mailbox& mailbox) { work(mailbox, call, is_given); });
        };
    };
    module.def("build_database", task_for(build_database), "call"_a, "is_given"_a);
    module.def("open_database", task_for(open_database), "call"_a, "is_given"_a);

    using Self = const OpenDatabase&;
    py::class_<OpenDatabase, std::shared_ptr<OpenDatabase>>(module, "OpenDatabase")
        .def_readonly("fingerprint", &OpenDatabase::fingerprint)
        .def_readonly("device", &OpenDatabase::device)
        .def_readonly("is_on_gpu", &OpenDatabase::is_on_gpu)
        .def("facts",
             [](Self self) {
                 const bool is_dna = self.database->alphabet() == Alphabet::dna;
                 return py::make_tuple(printable(self.database->info().title), is_dna ? "dna" : "protein",
                                       self.totals.count, self.totals.letters);
             })
        .def(
            "search",
            [](Self self, const Call& call, bool is_given, std::optional<Words> ids,
               std::optional<Words> excluded_ids) {
                const GivenInputs given{is_given, std::move(ids), std::move(excluded_ids)};
                return std::make_unique<Task>(
                    [=](Mailbox& mailbox) { run_search(mailbox, self, call, given); });
            },
            "call"_a, "is_given"_a, "ids"_a, "excluded_ids"_a)
        .def(
            "get",
            [](Self self, const Words& words, const Words& listed,
               const std::optional<std::string>& list_file) {
                return std::make_unique<Task>([=](Mailbox& mailbox) {
                    get_sequences(mailbox, *self.database, words,
                                  list_file ? read_id_list(*list_file).ids : listed);
                });
            },
            "words"_a, "listed"_a, "list_file"_a)
        .def("get_all", [](Self self) {
            return std::make_unique<Task>(
                [=](Mailbox& mailbox) { get_all_sequences(mailbox, *self.database); });
        });
}

}  // namespace
}  // namespace strandline::python

PYBIND11_MODULE(_native, module) {
    using namespace strandline::python;
    module.attr("VERSION") = STRANDLINE_VERSION;
    py::register_local_exception_translator(translate);
    bind_task(module);
    bind_call(module);
    bind_page(module);
    bind_run(module);
    bind_database(module);
    // This comes after Python's own handlers and threads, which may all still search.
    Py_AtExit(cancel_all_tasks);
}
