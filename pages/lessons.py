"""What does each assumption say, and why?"""

import streamlit as st

from lmassume.course.lessons import lessons
from lmassume.ui import choices, session
from lmassume.ui.lesson import scroll_to_top, show_lesson

path = lessons()
titles = {slug: lesson.title for slug, lesson in path.items()}
slug = choices.linked_view(titles, "lesson", "lesson")
with st.container(key="prose"):
    st.title(titles[slug])
    scroll_to_top(list(path).index(slug))
    show_lesson(path[slug])
    for following in list(path)[list(path).index(slug) + 1 :][:1]:
        session.link_to_address(f"lessons?lesson={following}", f"Next lesson: {titles[following]}")
