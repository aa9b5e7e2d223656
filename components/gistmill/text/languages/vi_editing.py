"""Vietnamese cues for furniture, context and clauses. editing_cues.py says what each one means."""

from gistmill.text.languages.base import word_set
from gistmill.text.languages.editing_cues import (
    ClauseCues,
    ContextCues,
    Cue,
    FurnitureCues,
    any_of,
)
from gistmill.text.scripts import CAPITALS

_WORD = rf"[{CAPITALS}][\w.+&]*+"
_NAME = rf"{_WORD}(?:[ -]{_WORD}){{0,4}}"

# Furniture

_CREDIT = any_of("Ảnh, ẢNH, Nguồn ảnh, Hình ảnh, Đồ h(?:ọa|oạ), Video, Clip, Ảnh chụp màn hình")
_STOCK_PHOTO = r"(?:Ảnh|Hình|Hình ảnh) (?:minh h(?:ọa|oạ)|tư liệu|chỉ (?:có|mang) tính|cắt từ)"

FURNITURE = FurnitureCues(
    dateline=Cue(
        rf"(?:{_NAME} )?[(\[][^()\[\]\n]{{2,30}}[)\]] ?[-–—:] *(?=[{CAPITALS}\d\"“])",
        rf"\([{CAPITALS}][^()\n]{{1,20}}\) *(?=[{CAPITALS}][a-z\u00e0-\u1ef9])",
        # "TTO - " and "VOV.VN - ", unlike "TP HCM - Long Thành" and "Hà Nội - Lào Cai".
        rf"(?:[A-ZĐ]{{2,8}}|\w+\.(?i:vn|com|net)|\w+ (?:Online|News)|Dân trí|[A-Z]\w*[a-z][A-Z]\w+)"
        rf" ?[-–—] +(?=[{CAPITALS}\d\"“])(?![A-Z]{{2}}\w* [a-zđ])",
    ),
    sign_off=Cue(
        r"(?<=[.!?])/\.?$",
        rf"(?<=[.!?”\"]) *\((?:{_CREDIT}|Nguồn|Theo)\b[^()]{{0,40}}\)\.?$",
    ),
    line=Cue(
        r"(?i:xem thêm|đọc thêm|xem video|xem clip|tin (?:bài )?liên quan|bài liên quan"
        r"|có thể bạn quan tâm|từ kh(?:óa|oá)|tags?|nguồn|thực hiện|bài và ảnh|tin và ảnh"
        r"|tin, ảnh|bài, ảnh|quảng cáo|theo dõi \w+ trên) ?(?::|$|\.$)",
        r"(?:Mời (?:quý )?(?:độc giả|bạn đọc|vị|các bạn)|Bấm (?:vào đây|để)|Xem thêm|>|\* ?Tin)",
        r"(?:\* ?)?(?:Video|Clip|VIDEO|CLIP)(?::| (?!này|trên|được|đã|cho thấy|ghi|sau|có|dài))",
        rf"\(?(?:Theo {_NAME}|{_NAME} \((?i:t\.?/?h|tổng hợp|theo|thực hiện|ghi)[^()]*\))\)?\.?$",
        r"(?:Chúng tôi|Báo [\w ]{1,30}) sẽ tiếp tục (?:cập nhật|thông tin)",
        r"(?:Thứ \w+|Chủ nhật),? (?:ngày )?\d\d?/\d\d?/\d{4}[\d\W]*(?:GMT[\d\W]*)?$",
        r"Hình \d+\w? (?:là|thể hiện|minh h)|©|Bản quyền thuộc",
    ),
    credit=Cue(rf"[-–(]? ?(?:{_CREDIT} ?:|{_STOCK_PHOTO})"),
    phrases=(" Ảnh:", "(Ảnh:", " Ảnh :", "nh minh họa)", "nh minh hoạ)", "Ảnh minh h"),
)

# Context

_CONNECTIVE = any_of("""
Tuy nhiên, Tuy vậy, Thế nhưng, Ngoài ra, Theo đó, Cụ thể, Bên cạnh đó, Đồng thời, Trong khi đó
Được biết, Đáng chú ý, Đặc biệt, Tương tự, Mặt khác, Hơn nữa, Cùng với đó, Như vậy, Thậm chí, Do đó
Vì vậy, Vì thế, Do vậy, Chính vì vậy, Ở một diễn biến khác, Trong một diễn biến khác
""")
_AS_REPORTED = r"Như [^,]{0,45}(?:đã )?(?:đưa tin|thông tin|phản ánh|đăng tải|đã đưa|đã nêu)"
# Openings that go on from the sentence just before.
_CONTINUATION = any_of("""
Sau đó, Ngay sau đó, Trong đó, Trong số, Tại đây, Từ đó, Qua đó, Khi đó, Lúc này, Lúc đó, Tiếp đó
Còn, Riêng, Số còn lại, Cả hai, Đổi lại, Ngược lại, Thay vào đó, Thấy vậy, Bực tức, Song, Bởi, Tuy
Cú, Lý do, Ví dụ, Điển hình, Một là, Hai là, Không riêng, Hậu quả, Mọi người
""")
# Openings that go on from some earlier sentence.
_FOLLOW_UP = any_of("""
Trước đó, Hai bên, Kết quả, Vụ việc, Sự việc, Nguyên nhân, Động thái, Khi, Ngay
Đến khoảng, Sau khi (?:nghe|nhận|xảy|gây), Sau (?:cú|vụ), Qua, Nhận được, Nhận tin
Tiến hành, Bước đầu
Theo (?:điều tra|cáo trạng), Tại (?:cơ quan|hiện trường), Đang, Trường hợp
Vụ (?:tai nạn|cháy|án)
""")
# "The victim", "the driver" and the like, who were introduced earlier.
_REFERENT = any_of(
    "nạn nhân, tài xế, nghi phạm, nghi can, hung thủ, bị cáo, chiếc xe, đám cháy, ngọn lửa"
)

CONTEXT = ContextCues(
    connective=Cue(
        rf"(?:{_CONNECTIVE}|{_AS_REPORTED}) ?, ",
        r"(?:Tuy nhiên|Ngoài ra|Nhưng|Và|Cũng(?= theo| trong| tại)) ",
    ),
    unexplained=Cue(
        r"^(?:Họ|Hắn|Nó|Y|Chúng(?! t))\b",
        r"^(?:Ông|Bà|Anh|Chị|Cô) (?:ấy|ta|này|nói|cho|cũng|còn|đã|kể)\b",
        r"^(?:[^ ,]+ ){1,5}(?:này|đó|ấy|nói trên|nêu trên|trên(?=[,.]| được| là| do))\b"
        r"(?<!tuần này)(?<!tháng này)(?<!năm này)(?<!Trước đó)",
        r"^(?:Đây|Đó|Nội dung trên|Thông tin trên (?:được|do)|Quyết định trên)\b",
        r"^(?:Tại đây|Trong đó)\b",
        r" (?:như|vụ án|vụ việc|sự việc|vấn đề|thời gian|thông tin|quy định) trên\b"
        r"(?! [a-zđ]+ [A-Z])",
        r" trên (?:của|là|diễn ra|xảy ra|được đưa ra|khiến)\b",  # "the above", not "on"
    ),
    needs_previous=Cue(
        rf"^{_CONTINUATION}\b",
        rf"^(?:Ông|Bà|Anh|Chị|Cô|Theo (?:ông|bà|anh|chị),) (?![{CAPITALS}])",
        r"[\"”],? (?:ông|bà|anh|chị) [a-zđ]",
        r"^(?:\S+ ){0,12}(?:hôm sau|sau đó|nói trên|nêu trên)\b",
    ),
    cannot_open=Cue(
        rf"^{_FOLLOW_UP}\b",
        r"^(?:\S+ ){1,8}(?:này|đó|họ(?! tên| hàng)|cũng|còn lại|cùng ngày|(?:biết|nói) thêm)\b",
        rf"^(?:[^ \d]+ ){{0,5}}(?<!h, )(?i:{_REFERENT})\b(?! [{CAPITALS}]| lái| điều khiển| xe)",
        r"^[^.]*\?$",
        r"^(?:\S+ ){0,5}(?i:tôi)\b",
        r"^(?:Tuyên bố|Thông tin|Quyết định|Phát biểu) được |^(?:Cùng (?:tham )?dự|Đến năm)",
        r" (?:tình trạng|cảnh|tội|việc|vấn đề) này\b",
    ),
    bare_name=Cue(rf"\b(?i:ông|bà|anh|chị) {_WORD}(?! [{CAPITALS}]| ?[(,] ?\d)(?<!\.)"),
    caption=Cue(
        r"\((?:(?:bên|bìa|ngoài cùng bên|thứ \w+ từ) )?(?:trái|phải|giữa|ảnh|áo \w+)(?: sang)?\)",
        r"^(?:Hiện trường|(?:Toàn|Phối|Quang|Cận) cảnh) [^,]{1,100}$",
    ),
    # A short sentence with no time, tense or speaker.
    maybe_caption=Cue(r"^[^,:]{1,110}$", r"^.{1,130}$(?<=[^\d.]\.)(?<!đồng\.)"),
    not_caption=Cue(
        r"^(?:[^,]{1,40}\d[^,]{0,12},|(?:Sáng|Trưa|Chiều|Tối|Đêm|Hôm|Ngày|Sau|Khi|Do)\b)",
        r"^(?:Theo|Hiện(?! trường)) ",
        r" (?:đã|sẽ|vừa|vẫn|cũng|là|có|(?<!hàng )không(?! gian| khí)|chưa|nhưng|vì|nên|thì|rằng"
        r"|khiến|phải|cần|rất|cho biết|cho hay|nói|yêu cầu|đề nghị|dự kiến|theo|hiện(?! trường)"
        r"|hôm qua|\d+ (?!chỗ|tầng|tuổi)\w+)\b",
    ),
    story_opening=Cue(
        r"(?:(?:Khoảng|Lúc|Rạng|Gần|Sáng|Trưa|Chiều|Tối|Đêm|Ngày|\d+h\d*) [^,]{0,25}\d[/h])"
    ),
    titles=word_set("Ông Bà Anh Chị Cô Em Cháu Bé Cụ Theo"),
    first_person=word_set("tôi"),
    patent_phrases=("theo sáng chế", "áng chế đề cập", "áng chế đề xuất", "thuật của sáng chế"),
)

# Clauses

_NOT = r"\b(?:(?<!hàng )không(?! gian| khí)|chưa|chẳng|phủ nhận|bác bỏ|từ chối)\b"
_SAYS = any_of("""
(?<!kèm )(?<!tiếp )theo(?! quy | điều | khoản| hướng| dõi| hình thức), cho biết, cho hay, cho rằng
nói(?! riêng| chung), khai(?= nhận| báo), tin từ, nguồn tin, xác nhận, khẳng định, nhận định
thông tin với, đưa tin, cáo buộc, bị tố, nghi(?! phạm| can| ngút)
tuyên bố, chia sẻ(?! với), nhấn mạnh, kể(?! từ| cả), viết, phát biểu(?! tại| trên)
đánh giá, tiết lộ
""")
_ONLY = "(?<!địa )(?<!đình )(?<!chứng )chỉ(?! đạo| huy| định| tiêu| số| thị)"
_CONDITION = any_of(f"nếu, trừ, miễn là, với điều kiện, nhưng, song, tuy, dù, thay vì, {_ONLY}")
_TIME_OF_DAY = (
    "(?i:rạng sáng|sáng|trưa|chiều|tối|đêm|khuya|ngày|hôm|nay|qua|khoảng|lúc|vào|cuối|giờ)"
)
_ACTION = any_of("""
xảy ra, bắt, khởi tố, tạm giữ, tạm giam, phát hiện, tuyên, mở
ký, ra, tổ chức, yêu cầu, đề nghị, đề xuất, quyết định, công bố, ban hành, thông qua, phê duyệt
kiểm tra, xét xử, truy tố, chỉ đạo, khai mạc, khánh thành, khởi công, tông, đâm, cháy, tử vong, chết
làm việc, họp, tiếp, dự, trao, gửi, giao, điều tra, xử phạt, phạt, lao, va chạm, đến thăm, thảo luận
đưa, báo cáo, thống nhất, bổ nhiệm, kỷ luật, đình chỉ, truy nã, thu giữ, nhận
""")
_VERB = f"(?:đã|đang|sẽ|vừa|bị|được|là|có(?! thẩm| liên)|{_ACTION})"
_SUBJECT_WORD = any_of("""
ngày, sáng, chiều, tối, ông, bà, cơ quan, công an, \\w+ (?:tướng|tá|trưởng), đại diện
(?:một )?lãnh đạo, chủ tịch, giám đốc, phó, luật sư
""")
_SUBJECT = rf"(?={_SUBJECT_WORD} |[{CAPITALS}]\w+ )"

_OCCASIONS = (
    rf"(?:{_TIME_OF_DAY} ?|\(?\d\d?(?:[/.-]\d\d?|h\d*| giờ(?: \d+)?)\)? ?)+, ",
    r"(?:Mới đây|Vừa qua|Gần đây|Thời gian (?:qua|gần đây)|Hiện nay|Hiện tại|Hiện), ",
    r"(?:Vào )?(?:Ngày|Sáng|Trưa|Chiều|Tối|Hôm) [^,]{1,20}\d\)?(?: vừa qua)?, ",
    r"(?:[Tt]rao đổi|[Tt]rả lời|[Pp]hát biểu|[Cc]hia sẻ) (?:với|tại|trên|báo) ?[^,]{0,70}, "
    + _SUBJECT,
)
CLAUSES = ClauseCues(
    occasion=Cue(*_OCCASIONS),
    leading=Cue(
        *_OCCASIONS,
        r"(?:[Tt]ại|[Ll]iên quan|[Ss]au|[Tt]rước|[Nn]gay sau|[Nn]hằm|[Tt]rong (?:cuộc|buổi|phiên"
        rf"|khuôn khổ|chuyến|bối cảnh|quá trình|thời gian)) [^,]{{1,110}}, {_SUBJECT}",
    ),
    trailing=Cue(
        r",? (?:để|nhằm|sau khi|trước khi|theo quy định|theo (?:[Đđ]iều|[Kk]hoản)|quy định tại"
        r"|thuộc địa (?:phận|bàn)|trên địa bàn|đoạn qua) ",
        r", (?:trong đó|đồng thời|qua đó) ",
        r",? (?:xảy ra (?:tại|ở|vào|trên|ngày|tối|sáng|chiều|đêm)|khiến|gồm|bao gồm)\b",
        r" (?:về (?:tội|hành vi|các tội)|vào (?:ngày|lúc|sáng|chiều|tối)) ",
        # Only before a place, and nothing else.
        rf"(?<!nhà)(?<!đất) (?:tại|ở) (?=(?:\w+ ){{0,3}}[{CAPITALS}][^\d]{{1,80}}$)",
        r", (?:trú|ngụ|quê|SN|sinh năm|gây|với|nguyên(?! nhân)|cựu)\b",
        # The rest of an address, and nothing else.
        rf"(?:, (?:xã|phường|thị trấn|huyện|quận|thị xã|tỉnh|thành phố|TP\.?) ?{_NAME})+\.$",
        rf" và (?!tổ chức|tuyên)(?={_ACTION} )",
        r", (?:vì|do|bởi|khi|trong|và|tăng|giảm|đại diện) ",
        r" (?:vì|rồi|trên đường|trong (?:cuộc|thời gian)|với tổng|kéo dài) ",
        r" (?:theo (?:hình thức|quy hoạch)|bằng hình thức|trước ngày|trong vụ) ",
        r" \([^()]*\)\.$",
    ),
    essential=Cue(rf"(?i:{_NOT}|\b(?:{_SAYS}|{_CONDITION})\b)"),
    negation=Cue(rf"(?i:{_NOT}|\b(?:cấm|{_ONLY}|phải|đầu tiên|duy nhất|(?<!thống )nhất)\b)"),
    statement=Cue(rf"(?<!điều )(?<!thanh )\b{_VERB} (?:\S+ ){{2}}"),
    unfinished=Cue(
        r"\b(?:và|của|là|với|cho|các|những|một|được|bị|đã|đang|sẽ|có|về|việc|vụ|do|từ|đến|tại|ở"
        r"|trú|ngụ|quê|biết|hay|rằng|nhận|ra|mặt|nằm|hiện|thì|gồm|vấn đề|nội dung|người|tin"
        r"|tượng|can|cáo|án|điều tra|xác minh|làm rõ|phối hợp|chức năng"
        r"|hồ sơ|khả năng|sai phạm|đơn vị|hậu quả|bằng cách|ngay|chỉ đạo)$",
        r"(?:^|, )(?i:khi|sau khi|trong|do|vì|để|liên quan|theo|tại)\b[^,]*$",
        r"(?:^|, )(?i:việc|tổng số) [^,]*$| việc (?:ông|bà|anh|chị) [^,]*$",
        r": ",  # a list has begun
        rf"\b(?:cho biết|cho hay|xác nhận|rằng)\b(?!.*\b{_VERB} )",
    ),
    resumes=Cue(
        r"[,)] (?:đã|đang|sẽ|vừa|thì|bị|được|là)\b| thì ",
        r"^(?:,?[^,;]* là |.* (?:đã|sẽ|vừa|đang|cần|tiếp tục) )",
    ),
    needs_time=Cue(
        r"\b(?:cùng (?:ngày|kỳ)|trong ngày|hôm (?:sau|trước|đó)|ngày trước|trước đó|lúc này)\b",
        r"^(?:(?!cho biết|cho hay).)*\b(?:sẽ|vị trí)\b",  # the date is the news
    ),
)
