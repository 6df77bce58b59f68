#include "classroom/sheets/headings.hpp"

#include <utility>

#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// As comparable() writes them, with a space on either side.
constexpr std::pair<Heading, std::string_view> kKnownHeadings[] = {
    {Heading::Id,
     " id canvasuserid rosteridentifier studentid userid identifier identifiant identificador "
     "identificativo kennung idnumber "
     "studentnumber studentno sid matrikelnummer 标识符 学号 學號 学籍番号 학번 идентификатор "},
    {Heading::OtherId,
     " sisuserid sisloginid integrationid login loginid username user netid github githubusername "
     "repository repo studentrepositoryname "
     "email emailaddress mail emailadresse adressedecourriel 电子邮件地址 邮箱 用户名 "},
    {Heading::Name,
     " name student studentname fullname vollstandigername nomcomplet nombrecompleto nomecompleto "
     "volledigenaam naam 姓名 全名 学生 氏名 이름 фио "},
    {Heading::NamePart,
     " firstname lastname first last givenname familyname surname forename vorname nachname nom "
     "prenom nombre apellido apellidos nome cognome имя фамилия "},
    {Heading::Status, " status statut estado stato 状态 狀態 ステータス статус "},
    {Heading::Grade,
     " grade score points mark marks bewertung punkte calificacion nota valutazione cijfer 成绩 "
     "成績 "
     "分数 得分 評点 점수 оценка "},
    {Heading::Maximum,
     " maximumgrade maxgrade maxscore maxpoints pointspossible outof bestwertung notemaximale "
     "calificacionmaxima notamaxima 最高分 最高成绩 满分 "},
    {Heading::Group,
     " group groupname team teamname gruppe groupe grupo gruppo groep 小组 群組 グループ группа "},
    {Heading::Comments,
     " feedbackcomments feedbackalskommentar feedbackparcommentaires commentairesdefeedback "
     "comentariosderetroalimentacion 反馈意见 反馈评语 评语 回饋評語 フィードバックコメント "},
    {Heading::Time,
     " time pushed pushedat pushtime submitted submittedat timestamp submissiontimestamp "},
    {Heading::Commit, " commit sha "},
    {Heading::Other, " section sections rootaccount "},
};

}  // namespace

Heading meaning_of(std::string_view heading) {
    const std::string word = comparable(heading);
    for (const auto& [meaning, words] : kKnownHeadings) {
        if (is_listed(word, words)) return meaning;
    }
    return Heading::Unknown;
}

std::string assignment_in(std::string_view text) {
    const std::string heading =
        support::replace_all(support::replace_all(std::string(text), "\uFF08", "("), "\uFF09", ")");
    std::size_t end = heading.find("[Total Pts");
    if (const std::size_t open = heading.rfind('(');
        open != std::string_view::npos && heading.ends_with(')') &&
        support::is_digits(heading.substr(open + 1, heading.size() - open - 2))) {
        end = open;
    }
    return end == std::string_view::npos ? "" : std::string(support::trim(heading.substr(0, end)));
}

}  // namespace warpschool::classroom
